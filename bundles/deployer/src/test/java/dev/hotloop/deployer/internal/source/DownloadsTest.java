package dev.hotloop.deployer.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.hotloop.deployer.LocalJar;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against servers on loopback that misbehave in ways in which a real registry cannot be made to. */
class DownloadsTest {
    private static final String JAR = "the jar";
    private static final String HASH = Sha256.of(JAR.getBytes(UTF_8));
    private static final String LOGIN = Base64.getEncoder().encodeToString("me:pass:word".getBytes(UTF_8));
    private static final String MANIFEST = """
            {"schemaVersion": 2, "layers": [{"mediaType": "a/b", "digest": "sha256:%s", "size": 7}]}""".formatted(HASH);

    @TempDir
    Path folder;

    private final List<HttpServer> servers = new ArrayList<>();
    private Duration limit = Duration.ofMinutes(1);

    @AfterEach
    void nothingIsLeft() {
        servers.forEach(server -> server.stop(0));
        assertThat(folder.resolve("downloads")).isEmptyDirectory();
    }

    @Test
    void followsARedirectAndChecksTheHash() throws Exception {
        String host = serve(exchange -> {
            if (path(exchange).equals("/w.jar")) {
                reply(exchange, 302, "Location", "real.jar");
            } else {
                reply(exchange, JAR);
            }
        });

        assertThat(fetch("http://" + host + "/w.jar", HASH)).isEqualTo(JAR);
        assertThatThrownBy(() -> fetch("http://" + host + "/w.jar?signature=secret", "0".repeat(64)))
                .hasMessageContaining("has the SHA-256 " + HASH)
                .hasMessageNotContaining("secret");
    }

    @Test
    void endlessRedirectsEnd() throws Exception {
        String host = serve(exchange -> reply(exchange, 307, "Location", "/again"));

        assertThatThrownBy(() -> fetch("http://" + host + "/w.jar", "")).hasMessageContaining("more than 10 times");
    }

    @Test
    void anEndlessBodyIsCutOff() throws Exception {
        String host = serve(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[8192]);
            }
        });

        assertThatThrownBy(() -> fetch("http://" + host + "/w.jar", "")).hasMessageContaining("larger than 1 MiB");
        assertThatThrownBy(() -> fetch("oci://" + host + "/w:1", "")).hasMessageContaining("more than 4 MiB");
    }

    @Test
    void aSilentServerIsGivenUpAndMayBeTriedAgain() throws Exception {
        String host = serve(exchange -> {});
        limit = Duration.ofMillis(200);

        assertThatThrownBy(() -> fetch("http://" + host + "/w.jar", ""))
                .hasMessageContaining("fetchSeconds")
                .matches(failure -> !((SourceException) failure).permanent());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"auths\": {\"HOST\": {\"auth\": \"LOGIN\"}}}",
                "\ufeff{\"auths\": {\"https://HOST/v1/\": {\"auth\": \"LOGIN\"}}}\r\n",
                "{\"auths\": {\"HOST\": {\"auth\": \"eDp5\"}, \"HOST/team\": {\"auth\": \"LOGIN\"}}}",
                "{\"auths\": {\"HOST\": {\"username\": \"me\", \"password\": \"pass:word\"}}}"
            })
    void credentialsGoToTheRegistryAndNotToWhereItRedirects(String config) throws Exception {
        List<String> seenByStorage = new CopyOnWriteArrayList<>();
        String storage = serve(exchange -> {
            seenByStorage.add(authorization(exchange));
            if (path(exchange).equals("/first")) {
                reply(exchange, 302, "Location", "/second");
            } else {
                reply(exchange, JAR);
            }
        });
        String registry = serve(exchange -> {
            if (!authorization(exchange).equals("Basic " + LOGIN)) {
                reply(exchange, 401, "WWW-Authenticate", "Basic realm=\"registry\"");
            } else if (path(exchange).contains("/manifests/")) {
                reply(exchange, MANIFEST);
            } else {
                reply(exchange, 307, "Location", "http://" + storage + "/first");
            }
        });
        Files.writeString(
                folder.resolve("config.json"), config.replace("HOST", registry).replace("LOGIN", LOGIN));

        assertThat(fetch("oci://" + registry + "/team/w:1", "")).isEqualTo(JAR);
        assertThat(seenByStorage).containsExactly("", "");
    }

    @Test
    void aTokenServiceOnAnotherHostGetsOnlyItsOwnCredentials() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        String tokens = serve(exchange -> {
                    seen.add(authorization(exchange) + " "
                            + exchange.getRequestURI().getQuery());
                    reply(
                            exchange,
                            "{\"token\": \"" + (authorization(exchange).isEmpty() ? "guest" : "member") + "\"}");
                })
                .replace("127.0.0.1", "localhost");
        String registry = serve(exchange -> {
            if (authorization(exchange).equals("Bearer member")) {
                reply(exchange, path(exchange).contains("/manifests/") ? MANIFEST : JAR);
            } else {
                reply(exchange, 401, "WWW-Authenticate", "Bearer realm=\"http://" + tokens + "/token\",service=\"s\"");
            }
        });

        logIn(registry);
        assertThatThrownBy(() -> fetch("oci://" + registry + "/w:1", ""))
                .hasMessageContaining("Put valid credentials for " + tokens);
        assertThat(seen).containsExactly(" service=s&scope=repository:w:pull");

        logIn(tokens);
        assertThat(fetch("oci://" + registry + "/w:1", HASH)).isEqualTo(JAR);
    }

    @Test
    void aDamagedConfigIsNamedAndNotQuoted() throws Exception {
        String registry = serve(exchange -> reply(exchange, 401, "WWW-Authenticate", "Basic realm=\"registry\""));
        Files.writeString(folder.resolve("config.json"), "{\"auths\": secret");

        assertThatThrownBy(() -> fetch("oci://" + registry + "/w:1", ""))
                .hasMessageContaining("config.json is not valid JSON")
                .hasMessageNotContaining("secret");
    }

    private void logIn(String host) throws IOException {
        Files.writeString(
                folder.resolve("config.json"), "{\"auths\": {\"%s\": {\"auth\": \"%s\"}}}".formatted(host, LOGIN));
    }

    private String fetch(String address, String sha256) throws Exception {
        Downloads downloads =
                new Downloads(folder.resolve("downloads"), 1, limit, Map.of("DOCKER_CONFIG", folder.toString()));
        try (LocalJar jar = downloads.fetch(Source.parse(address), sha256)) {
            return Files.readString(jar.file());
        }
    }

    private String serve(HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", handler);
        server.start();
        servers.add(server);
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static String path(HttpExchange exchange) {
        return exchange.getRequestURI().getPath();
    }

    private static String authorization(HttpExchange exchange) {
        return String.join("", exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
    }

    private static void reply(HttpExchange exchange, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private static void reply(HttpExchange exchange, int status, String header, String value) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add(header, value);
            exchange.sendResponseHeaders(status, -1);
        }
    }
}
