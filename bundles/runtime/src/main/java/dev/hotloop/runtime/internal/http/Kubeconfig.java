package dev.hotloop.runtime.internal.http;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Finds the server and the credentials as kubectl would: in the given files, else in {@code KUBECONFIG}, else in
 * {@code ~/.kube/config}, else in the pod's service account.
 */
public final class Kubeconfig {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final String files;
    private final String context;
    private final Map<String, String> environment;
    private final Path serviceAccount;
    private final ExecPlugin plugin = new ExecPlugin();

    /**
     * @param files a list like {@code KUBECONFIG}, or empty
     * @param context empty for the current one
     */
    public Kubeconfig(String files, String context, Map<String, String> environment) {
        this(files, context, environment, SERVICE_ACCOUNT);
    }

    Kubeconfig(String files, String context, Map<String, String> environment, Path serviceAccount) {
        this.files = files.isBlank() ? environment.getOrDefault("KUBECONFIG", "") : files;
        this.context = context;
        this.environment = environment;
        this.serviceAccount = serviceAccount;
    }

    /**
     * Reads the files anew.
     *
     * @param refused whether the server has refused the last credential, so that an exec plugin must be asked again
     * @throws KubeconfigException if they cannot be used
     */
    public Access read(boolean refused) {
        if (!files.isBlank()) {
            List<Path> paths = Arrays.stream(files.split(File.pathSeparator, -1))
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
        String server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
        return new Access(
                server,
                text(serviceAccount.resolve("namespace"), "service account"),
                text(serviceAccount.resolve("ca.crt"), "service account"),
                "",
                "",
                text(serviceAccount.resolve("token"), "service account"),
                Instant.MAX);
    }

    private Access fromFiles(List<Path> paths, boolean refused) {
        KubeconfigFiles all = KubeconfigFiles.read(paths);
        JsonNode chosen = all.context(context).json();
        KubeconfigFiles.Entry cluster =
                all.named("cluster", chosen.path("cluster").asString(""));
        String server = server(cluster);
        String namespace = chosen.path("namespace").asString("default");
        String authority = material(cluster, "certificate-authority");
        String userName = chosen.path("user").asString("");
        if (userName.isEmpty()) {
            return new Access(server, namespace, authority, "", "", "", Instant.MAX);
        }
        KubeconfigFiles.Entry user = all.named("user", userName);
        refuse(user, "auth-provider", "Use an exec plugin instead.");
        refuse(user, "username", "Use a token or a client certificate instead.");
        refuse(user, "as", "Use that identity's own credentials instead.");
        String tokenFile = user.text("tokenFile");
        String token = tokenFile.isEmpty() ? user.text("token") : text(user.resolve(tokenFile), "tokenFile");
        Access access = new Access(
                server,
                namespace,
                authority,
                material(user, "client-certificate"),
                material(user, "client-key"),
                token,
                Instant.MAX);
        if (token.isEmpty() && user.json().path("exec").isObject()) {
            access = plugin.complete(access, user, refused);
        }
        if (!access.token().matches("[\\x21-\\x7e]*")) {
            throw user.wrong("has a token with spaces or other characters that cannot be sent. Copy it again.");
        }
        return access;
    }

    private static String server(KubeconfigFiles.Entry cluster) {
        if (cluster.json().path("insecure-skip-tls-verify").asBoolean(false)) {
            throw cluster.wrong(
                    "sets insecure-skip-tls-verify, but Hotloop always verifies TLS. Give its certificate-authority instead.");
        }
        refuse(cluster, "proxy-url", "Set the JVM's https.proxyHost and https.proxyPort instead.");
        String written = cluster.text("server").replaceAll("/+$", "");
        String server = written.contains("://") ? written : "https://" + written;
        try {
            URI uri = new URI(server);
            if (uri.getUserInfo() != null) {
                throw cluster.wrong(
                        "has a user name in its server's URL. Use a token or a client certificate instead.");
            }
            if (!Connection.safe(uri)) {
                throw cluster.wrong("has no https server. Write one such as https://kcp.example.com:6443.");
            }
        } catch (URISyntaxException e) {
            throw cluster.wrong("has a server that is no URL. Write one such as https://kcp.example.com:6443.");
        }
        return server;
    }

    private static void refuse(KubeconfigFiles.Entry entry, String field, String remedy) {
        if (entry.json().path(field).isObject() || !entry.text(field).isEmpty()) {
            throw entry.wrong("sets " + field + ", which Hotloop does not support. " + remedy);
        }
    }

    /** PEM text that is given inline or in a file. */
    private static String material(KubeconfigFiles.Entry entry, String field) {
        String inline = entry.text(field + "-data");
        if (!inline.isEmpty()) {
            try {
                return new String(Base64.getDecoder().decode(inline.replaceAll("\\s", "")), StandardCharsets.UTF_8);
            } catch (IllegalArgumentException e) {
                throw entry.wrong("has a " + field + "-data that is not base64. Copy it again.");
            }
        }
        return entry.text(field).isEmpty() ? "" : text(entry.resolve(entry.text(field)), field);
    }

    private static String text(Path file, String role) {
        try {
            return KubeconfigFiles.decode(Files.readAllBytes(file)).strip();
        } catch (IOException e) {
            throw new KubeconfigException(
                    "The " + role + " file " + file + " cannot be read. Check its path and permissions.");
        }
    }
}
