package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.Authority;
import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where the API server reaches the hosts' webhooks, and whom it trusts there. A Secret remembers both, and docs/webhooks.md
 * lists its keys. Only {@link #store} writes. For one installation, on one thread.
 */
final class WebhookEndpoint {
    private static final String SECRET = "hotloop-webhooks";
    private static final Pattern SERVICE = Pattern.compile("([a-z0-9-]+)\\.([a-z0-9-]+)\\.svc");

    private final Store provider;
    private final WebhookOptions options;
    private final boolean providerExists;
    private @Nullable Map<String, String> data;
    private @Nullable ObjectNode stored;

    WebhookEndpoint(Store provider, WebhookOptions options, boolean providerExists) {
        this.provider = provider;
        this.options = options;
        this.providerExists = providerExists;
        if (hasOptions()) {
            data();
        }
    }

    Store provider() {
        return provider;
    }

    boolean providerExists() {
        return providerExists;
    }

    Duration patience() {
        return options.patience();
    }

    /**
     * @param path starts with a slash
     * @throws InstallException if no URL is known
     */
    ObjectNode clientConfig(String path) {
        URI url = URI.create(value("url") + path);
        ObjectNode config = Documents.JSON.createObjectNode();
        Matcher service = SERVICE.matcher(url.getHost());
        if (service.matches() && !provider.plane().isKcp()) {
            config.putObject("service")
                    .put("name", service.group(1))
                    .put("namespace", service.group(2))
                    .put("path", url.getPath())
                    .put("port", url.getPort() < 0 ? 443 : url.getPort());
        } else {
            config.put("url", url.toString());
        }
        String trusted = data().getOrDefault("caBundle", value("tls.crt"));
        return trusted.equals("system") ? config : config.put("caBundle", base64(trusted));
    }

    /** What {@link #store} writes, but for the Secret, which must not be shown. */
    List<ObjectNode> documents() {
        return data == null ? List.of() : Identity.forWebhooks(SECRET);
    }

    /** A line if {@link #store} would write the Secret. */
    Optional<String> change() {
        return data == null || (stored != null && stored.path("data").equals(secret().path("data")))
                ? Optional.empty()
                : Optional.of("webhook   the Secret " + SECRET + " is written, for " + value("url")
                        + (stored == null ? ", with a new authority that will differ from any shown here" : ""));
    }

    /** Does nothing if no option was given, and nobody has asked for a {@link #clientConfig}. */
    void store() {
        if (change().isPresent()) {
            ObjectNode wanted = secret();
            provider.put(wanted, live -> {
                // Another installation may have made its own authority, and given that to the API server.
                if (stored == null || !live.path("data").equals(stored.path("data"))) {
                    throw new InstallException(provider.describe(live) + " changed meanwhile; run the command again");
                }
                return live.set("data", wanted.path("data"));
            });
        }
        documents().forEach(wanted -> provider.put(wanted, live -> Identity.withRules(live, wanted)));
    }

    boolean isKnown() {
        return data != null || read().containsKey("url");
    }

    private boolean hasOptions() {
        return options.url() != null || options.authority() != null;
    }

    private String value(String key) {
        return data().getOrDefault(key, "");
    }

    private Map<String, String> data() {
        if (data == null) {
            Map<String, String> values = read();
            takeOptions(values);
            if (!values.containsKey("url")) {
                throw new InstallException("nothing was changed: the jars have webhooks, and it is unknown where the"
                        + " API server can reach the hosts; add --webhook-url https://HOST:PORT to `hotloop install`,"
                        + " which remembers it");
            }
            if (!values.containsKey("tls.key")) {
                addAuthority(values);
            }
            new Identity(provider).requireOurs(providerExists ? Identity.forWebhooks(SECRET) : List.of());
            data = values;
        }
        return data;
    }

    private Map<String, String> read() {
        Map<String, String> values = new TreeMap<>();
        stored = providerExists
                ? provider.find(Identity.namespaced("v1", "Secret", SECRET)).orElse(null)
                : null;
        if (stored != null) {
            if (!Documents.isOurs(stored)) {
                throw new InstallException(provider.describe(stored) + " was not made by hotloop; delete it");
            }
            stored.path("data")
                    .forEachEntry((key, value) ->
                            values.put(key, new String(Base64.getDecoder().decode(value.asString()), UTF_8)));
        }
        return values;
    }

    private void takeOptions(Map<String, String> values) {
        String url = options.url();
        if (url != null) {
            URI checked = checked(url.strip());
            values.put("url", checked.toString().replaceFirst("/+$", ""));
            // Earlier names stay, since served schemas may still have them.
            values.put(
                    "hosts",
                    Stream.concat(
                                    values.getOrDefault("hosts", "").lines(),
                                    Stream.of(checked.getHost()
                                            .replaceAll("[\\[\\]]|\\.$", "")
                                            .toLowerCase(Locale.ROOT)))
                            .distinct()
                            .collect(Collectors.joining("\n")));
        }
        String authority = options.authority();
        if ("own".equals(authority)) {
            values.remove("caBundle");
        } else if (authority != null) {
            values.put("caBundle", authority.equals("system") ? authority : certificatesIn(Path.of(authority)));
        }
    }

    static URI checked(String url) {
        try {
            URI uri = new URI(url);
            if (url.startsWith("https://")
                    && uri.getHost() != null
                    && uri.getPort() != 0
                    && uri.getPort() <= 65535
                    && uri.getUserInfo() == null
                    && uri.getPath().matches("/*")
                    && uri.getQuery() == null
                    && uri.getFragment() == null) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Refused below.
        }
        throw new InstallException(
                "--webhook-url must be https://HOST or https://HOST:PORT, with no user, path or query");
    }

    /** Only the certificates, since the file may also hold a key, and tenants can read a schema's caBundle. */
    static String certificatesIn(Path file) {
        try {
            StringBuilder pem = new StringBuilder();
            for (Certificate certificate : Pem.authorities(Files.readString(file, ISO_8859_1))) {
                pem.append(Pem.encode("CERTIFICATE", certificate.getEncoded()));
            }
            return pem.toString();
        } catch (IOException | GeneralSecurityException e) {
            throw new InstallException(
                    "no PEM certificate can be read from " + file + "; give --webhook-ca such a file, system or own",
                    e);
        }
    }

    private static void addAuthority(Map<String, String> values) {
        try {
            KeyStore.PrivateKeyEntry authority = Authority.create(Instant.now());
            values.put(
                    "tls.crt",
                    Pem.encode("CERTIFICATE", authority.getCertificate().getEncoded()));
            values.put(
                    "tls.key",
                    Pem.encode("PRIVATE KEY", authority.getPrivateKey().getEncoded()));
        } catch (GeneralSecurityException | IOException e) {
            throw new InstallException("this JVM cannot make a certificate: " + e.getMessage(), e);
        }
    }

    private ObjectNode secret() {
        ObjectNode secret = Identity.namespaced("v1", "Secret", SECRET).put("type", "hotloop.dev/webhooks");
        ObjectNode encoded = secret.putObject("data");
        data().forEach((key, value) -> encoded.put(key, base64(value)));
        return secret;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
