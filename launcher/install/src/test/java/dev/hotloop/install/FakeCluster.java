package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Enough of plain Kubernetes, over TLS on loopback, for the host's identity to be installed. It notes who asks. */
final class FakeCluster implements AutoCloseable {
    static {
        // Otherwise each answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final List<String> callers = new CopyOnWriteArrayList<>();
    final Map<String, List<String>> impersonated = new ConcurrentHashMap<>();
    /** How many of the next requests get a 429. */
    final AtomicInteger busy = new AtomicInteger();

    /** The path under which the API is served. */
    volatile String prefix = "";

    volatile String hostToken = "host-token";
    volatile boolean fillsSecrets = true;

    /** By path, the status with which a GET is refused. */
    final Map<String, Integer> refusals = new ConcurrentHashMap<>();

    final AtomicInteger refusalsLeft = new AtomicInteger(Integer.MAX_VALUE);

    final Map<String, String> objects =
            new ConcurrentHashMap<>(Map.of("/apis", "{\"groups\": [{\"name\": \"apps\"}]}"));
    private final HttpsServer server;

    FakeCluster(Issued identity, Issued clientAuthority) throws Exception {
        SSLContext tls = tls(identity, clientAuthority);
        server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters asked = tls.getDefaultSSLParameters();
                asked.setWantClientAuth(true);
                parameters.setSSLParameters(asked);
            }
        });
        server.createContext("/", this::answer);
        server.start();
    }

    static SSLContext tls(Issued identity, Issued clientAuthority) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("clients", clientAuthority.certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        store.setKeyEntry(
                "server", identity.keys().getPrivate(), new char[0], new Certificate[] {identity.certificate()});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String bearer = exchange.getRequestHeaders().getFirst("Authorization");
            callers.add(
                    bearer == null
                            ? ((HttpsExchange) exchange)
                                    .getSSLSession()
                                    .getPeerPrincipal()
                                    .getName()
                                    .replace("CN=", "")
                            : bearer.replace("Bearer ", ""));
            exchange.getRequestHeaders().forEach((name, values) -> {
                if (name.startsWith("Impersonate-")) {
                    impersonated.put(name, values);
                }
            });
            byte[] sent = exchange.getRequestBody().readAllBytes();
            String full = exchange.getRequestURI().getPath();
            String path = full.startsWith(prefix + "/") ? full.substring(prefix.length()) : "elsewhere";
            if (busy.getAndDecrement() > 0) {
                reply(exchange, 429, "busy");
            } else if (exchange.getRequestMethod().equals("POST")) {
                ObjectNode object = (ObjectNode) Documents.JSON.readTree(sent);
                if (path.endsWith("/serviceaccounts/hotloop/token")) {
                    object.putObject("status").put("token", hostToken);
                } else if (path.endsWith("/secrets") && fillsSecrets) {
                    object.putObject("data")
                            .put("token", Base64.getEncoder().encodeToString(hostToken.getBytes(UTF_8)));
                }
                objects.put(path + "/" + Documents.name(object), object.toString());
                reply(exchange, 201, object.toString());
            } else if (refusals.containsKey(path) && refusalsLeft.getAndDecrement() > 0) {
                reply(exchange, refusals.get(path), "{\"kind\": \"Status\", \"message\": \"not now\"}");
            } else {
                reply(exchange, objects.containsKey(path) ? 200 : 404, objects.getOrDefault(path, "not found"));
            }
        }
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
