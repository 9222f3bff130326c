package dev.hotloop.webhooks.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.connection.Authority;
import dev.hotloop.connection.Pem;
import dev.hotloop.runtime.ApiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of TLS: a certificate from the given files, or else one that it issues in memory under the authority in
 * the Secret. For one thread.
 */
final class Certificates {
    static final Duration LIFETIME = Duration.ofDays(7);
    private static final int CACHED_SESSIONS = 64;

    private final Path home;
    private final Supplier<Map<String, String>> secret;
    private final InstantSource clock;

    private Map<String, String> lastSecret = Map.of();
    private @Nullable Built built;

    /** @param texts all that it was made from */
    private record Built(List<String> texts, SSLContext context, Instant renewal, Instant end) {}

    Certificates(Path home, Supplier<Map<String, String>> secret, InstantSource clock) {
        this.home = home;
        this.secret = secret;
        this.clock = clock;
    }

    /** Reads the files or the Secret again. The context is a new one if they have changed, or half its time has passed. */
    SSLContext load(WebhooksConfig settings) throws SetupException {
        boolean given = !settings.certificate().isEmpty();
        if (!given && !settings.key().isEmpty()) {
            throw new SetupException("Set certificate beside key in " + WebhooksConfig.FILE + ".");
        }
        Map<String, String> data = given ? readFiles(settings) : readSecret();
        String chain = data.getOrDefault("tls.crt", "");
        String key = data.getOrDefault("tls.key", "");
        String hosts = data.getOrDefault("hosts", "");
        String clientCa = settings.clientCa().isEmpty() ? "" : read("clientCa", settings.clientCa());
        String source = given ? "The certificate in " + settings.certificate() : "The authority in the Secret";
        List<String> texts = List.of(source, chain, key, hosts, clientCa);
        Instant now = clock.instant();
        Built current = built;
        if (current == null || !current.texts().equals(texts) || !now.isBefore(current.renewal())) {
            try {
                KeyStore.PrivateKeyEntry identity = Pem.identity(chain, key);
                Instant end = ((X509Certificate) identity.getCertificate())
                        .getNotAfter()
                        .toInstant();
                if (!given) {
                    identity = Authority.issue(identity, List.of(hosts.strip().split("\\s+")), now, LIFETIME);
                }
                SSLContext context = Pem.context(identity, clientCa);
                context.getServerSessionContext().setSessionCacheSize(CACHED_SESSIONS);
                current = new Built(texts, context, now.plus(LIFETIME.dividedBy(2)), end);
            } catch (GeneralSecurityException | IOException e) {
                throw new SetupException(source + " and its key cannot be used. " + e.getMessage());
            }
            built = current;
        }
        if (now.isAfter(current.end())) {
            throw new SetupException(source + " expired at " + current.end() + ". Replace it.");
        }
        return current.context();
    }

    /** While the Secret cannot be read, the last one goes on being used. */
    private Map<String, String> readSecret() throws SetupException {
        try {
            lastSecret = secret.get();
        } catch (ApiException e) {
            if (lastSecret.isEmpty()) {
                throw new SetupException(String.valueOf(e.getMessage()));
            }
        }
        return lastSecret;
    }

    private Map<String, String> readFiles(WebhooksConfig settings) throws SetupException {
        String chain = read("certificate", settings.certificate());
        return Map.of("tls.crt", chain, "tls.key", settings.key().isEmpty() ? chain : readText("key", settings.key()));
    }

    /** An empty clientCa must not come to mean the JVM's authorities. */
    private String read(String setting, String file) throws SetupException {
        String text = readText(setting, file);
        try {
            Pem.authorities(text);
            return text;
        } catch (GeneralSecurityException e) {
            throw new SetupException(
                    file + " holds no PEM certificate. Correct " + setting + " in " + WebhooksConfig.FILE + ".");
        }
    }

    private String readText(String setting, String file) throws SetupException {
        try {
            return Files.readString(home.resolve(file), ISO_8859_1);
        } catch (IOException | InvalidPathException e) {
            throw new SetupException("The file that " + setting + " names cannot be read ("
                    + e.getClass().getSimpleName() + "). Correct its path in " + WebhooksConfig.FILE + ".");
        }
    }
}
