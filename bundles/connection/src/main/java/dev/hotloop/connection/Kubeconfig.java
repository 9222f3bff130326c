package dev.hotloop.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.connection.Access.Credential;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * Finds the server and the credentials as kubectl would: in the given files, else in {@code KUBECONFIG}, else in
 * {@code ~/.kube/config}, else in the pod's service account.
 *
 * <p>fabric8 merges the files into its {@link Config}. This class adds what fabric8 leaves out (token files, an HTTP
 * proxy for an https server, exec plugins with a time limit and cluster information), and refuses what fabric8 would
 * silently replace by a default, such as a mistyped context.
 */
public final class Kubeconfig {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final String files;
    private final String context;
    private final Map<String, String> environment;
    private final Path serviceAccount;
    private final boolean attended;
    private final ExecPlugin plugin;

    /**
     * @param files a list like {@code KUBECONFIG}, or empty
     * @param context empty for the current one
     */
    public Kubeconfig(String files, String context, Map<String, String> environment) {
        this(files, context, environment, SERVICE_ACCOUNT, false);
    }

    Kubeconfig(String files, String context, Map<String, String> environment, Path serviceAccount, boolean attended) {
        this.files = files.isBlank() ? environment.getOrDefault("KUBECONFIG", "") : files;
        this.context = context;
        this.environment = environment;
        this.serviceAccount = serviceAccount;
        this.attended = attended;
        this.plugin = new ExecPlugin(attended);
    }

    /**
     * For a command that a person runs. An exec plugin may use the terminal, and has time for a login. The file may turn
     * off TLS verification, and may hold an {@code auth-provider}'s token, which is not renewed.
     */
    public Kubeconfig attended() {
        return new Kubeconfig(files, context, environment, serviceAccount, true);
    }

    /**
     * Reads the files anew.
     *
     * @param refused whether the server has refused the last credential, so that an exec plugin must be asked again
     * @throws KubeconfigException if they cannot be used
     */
    Access read(boolean refused) {
        if (!files.isBlank()) {
            // One file may have the separator in its name.
            String[] names = new File(files).exists() ? new String[] {files} : files.split(File.pathSeparator, -1);
            List<Path> paths = Arrays.stream(names)
                    .filter(name -> !name.isBlank())
                    .map(name -> Path.of(name).toAbsolutePath())
                    .toList();
            return fromFiles(paths, refused);
        }
        Path usual = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config");
        if (!Files.exists(usual) && environment.containsKey("KUBERNETES_SERVICE_HOST")) {
            return inCluster();
        }
        return fromFiles(List.of(usual), refused);
    }

    private Access inCluster() {
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        return new Access(
                "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                        + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"),
                text(serviceAccount.resolve("namespace"), "service account"),
                text(serviceAccount.resolve("ca.crt"), "service account"),
                "",
                true,
                Proxies.of("", environment),
                new Credential(text(serviceAccount.resolve("token"), "service account"), "", "", Instant.MAX),
                List.of());
    }

    private Access fromFiles(List<Path> paths, boolean refused) {
        List<Path> present = paths.stream().filter(Files::exists).toList();
        if (present.isEmpty()) {
            throw new KubeconfigException("The kubeconfig " + names(paths)
                    + " does not exist. Name one with --kubeconfig, or get one from `hotloop sandbox`.");
        }
        KubeconfigFiles sources = new KubeconfigFiles(
                names(present), present.stream().map(KubeconfigParser::parse).toList());
        String contextName = sources.contextName(context);
        Context chosen = sources.context(contextName);
        Cluster cluster = sources.cluster(orEmpty(chosen.getCluster()));
        AuthInfo user = orEmpty(chosen.getUser()).isEmpty() ? new AuthInfo() : sources.user(chosen.getUser());
        Entry ofCluster = new Entry("cluster", chosen.getCluster(), sources.names());
        Entry ofUser = new Entry("user", chosen.getUser(), sources.names());
        Config config = sources.merge(contextName);

        if (!attended) {
            refuseForHost(config, user, ofCluster, ofUser);
        }
        String server = server(config.getMasterUrl(), ofCluster);
        String namespace = orEmpty(config.getNamespace());
        Credential credential = new Credential(
                token(config, user, ofUser),
                pem(config.getClientCertData(), config.getClientCertFile(), "client-certificate", ofUser),
                pem(config.getClientKeyData(), config.getClientKeyFile(), "client-key", ofUser),
                Instant.MAX);
        Access access = new Access(
                server,
                namespace.isEmpty() ? "default" : namespace,
                pem(config.getCaCertData(), config.getCaCertFile(), "certificate-authority", ofCluster),
                orEmpty(config.getTlsServerName()),
                !config.isTrustCerts(),
                Proxies.of(proxyUrl(cluster, server, ofCluster), environment),
                credential,
                UserHeaders.of(user, ofUser));
        if (user.getExec() != null
                && credential.token().isEmpty()
                && credential.certificate().isEmpty()) {
            access = access.with(plugin.credential(user.getExec(), cluster, access, ofUser, refused));
        }
        if (!access.credential().token().matches("[\\x21-\\x7e]*")) {
            throw ofUser.wrong("has a token with spaces or other characters that cannot be sent. Copy it again.");
        }
        return access;
    }

    private static void refuseForHost(Config config, AuthInfo user, Entry ofCluster, Entry ofUser) {
        if (config.isTrustCerts()) {
            throw ofCluster.wrong(
                    "sets insecure-skip-tls-verify, but a host always verifies TLS. Give its certificate-authority instead.");
        }
        if (user.getAuthProvider() != null) {
            throw ofUser.wrong("sets auth-provider, whose token a host cannot renew. Use an exec plugin instead.");
        }
    }

    private static String token(Config config, AuthInfo user, Entry ofUser) {
        if (user.getTokenFile() != null) {
            return text(Path.of(user.getTokenFile()), "tokenFile");
        }
        String token = orEmpty(config.getAutoOAuthToken());
        if (token.isEmpty() && user.getAuthProvider() != null) {
            throw ofUser.wrong("has an auth-provider without a token. Run a kubectl command to log in.");
        }
        return token;
    }

    private static String server(String written, Entry cluster) {
        String server = written.replaceAll("/+$", "");
        try {
            URI uri = new URI(server);
            if (uri.getUserInfo() != null) {
                throw cluster.wrong(
                        "has a user name in its server's URL. Use a token or a client certificate instead.");
            }
            if (!Access.isSafe(uri) || uri.getRawPath().startsWith("//")) {
                throw cluster.wrong("has no https server. Write one such as https://kcp.example.com:6443.");
            }
        } catch (URISyntaxException e) {
            throw cluster.wrong("has a server that is no URL. Write one such as https://kcp.example.com:6443.");
        }
        return server;
    }

    private static String proxyUrl(Cluster cluster, String server, Entry entry) {
        String url = orEmpty(cluster.getProxyUrl());
        if (!url.isEmpty() && Proxies.parse(url).isEmpty()) {
            throw entry.wrong("has a proxy-url that is no http, https or socks5 URL. Correct it.");
        }
        if (!url.isEmpty() && server.startsWith("http:")) {
            throw entry.wrong("would send its credential to the proxy unencrypted. Use an https server.");
        }
        return url;
    }

    /** PEM that is given inline or in a file. Text around its blocks may be in any 8-bit encoding. */
    private static String pem(@Nullable String data, @Nullable String file, String field, Entry entry) {
        try {
            if (!orEmpty(data).isEmpty()) {
                return new String(Base64.getDecoder().decode(orEmpty(data).replaceAll("\\s", "")), ISO_8859_1);
            }
            return file == null ? "" : Files.readString(Path.of(file), ISO_8859_1);
        } catch (IllegalArgumentException e) {
            throw entry.wrong("has a " + field + "-data that is not base64. Copy it again.");
        } catch (IOException e) {
            throw unreadable(field, String.valueOf(file));
        }
    }

    private static String text(Path file, String role) {
        try (Reader reader = new YamlUnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString().strip();
        } catch (IOException e) {
            throw unreadable(role, file.toString());
        }
    }

    private static KubeconfigException unreadable(String role, String file) {
        return new KubeconfigException(
                "The " + role + " file " + file + " cannot be read. Check its path and permissions.");
    }

    private static String names(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    static String orEmpty(@Nullable String text) {
        return text == null ? "" : text.strip();
    }

    /** A cluster or user, as error messages name it. */
    record Entry(String section, String name, String files) {
        KubeconfigException wrong(String complaint) {
            return new KubeconfigException(
                    "The " + section + " '" + name + "' in kubeconfig " + files + " " + complaint);
        }
    }
}
