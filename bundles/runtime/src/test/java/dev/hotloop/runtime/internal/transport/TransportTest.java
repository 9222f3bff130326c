package dev.hotloop.runtime.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.internal.support.Observers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a TLS server on loopback that notes who asks. */
class TransportTest {
    private static Identity rsa;
    private static Identity elliptic;
    private static Identity misnamed;

    @TempDir
    Path folder;

    private final List<String> callers = new CopyOnWriteArrayList<>();
    private final Set<Integer> ports = ConcurrentHashMap.newKeySet();
    private volatile String accepted = "old";
    private final Queue<Integer> retryAfters = new ConcurrentLinkedQueue<>();
    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private HttpsServer server;
    private Credentials credentials;
    private Transport transport;

    @BeforeAll
    static void identities(@TempDir Path keys) throws Exception {
        rsa = Identity.make(keys, "rsa", "RSA", "ip:127.0.0.1");
        elliptic = Identity.make(keys, "elliptic", "EC", "ip:127.0.0.1");
        misnamed = Identity.make(keys, "misnamed", "EC", "dns:elsewhere.example.com");
    }

    @BeforeEach
    void connect() {
        Clock clock = new Clock() {
            @Override
            public Instant instant() {
                return now;
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }
        };
        Kubeconfig kubeconfig = new Kubeconfig(folder.resolve("config").toString(), "", Map.of());
        credentials = new Credentials(kubeconfig, clock);
        transport = new Transport(credentials, () -> Duration.ofSeconds(60), new Observers());
    }

    @AfterEach
    void stop() {
        credentials.close();
        server.stop(0);
    }

    @Test
    void aRotatedTokenIsUsedAtTheFirstRefusal() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        assertThat(post().ok()).isTrue();

        accepted = "new";
        configure(rsa, "token: new");

        assertThat(post().ok()).isTrue();
        assertThat(callers).containsExactly("old", "old", "new");
    }

    @Test
    void aRotatedTokenIsUsedWithinAMinuteThoughTheOldOneStillWorks() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        post();

        configure(rsa, "token: new");
        now = now.plusSeconds(61);

        await().until(() -> credentials.access().credential().token().equals("new"));
        post();
        assertThat(callers).containsExactly("old", "new");
    }

    @Test
    void requestsGoOnWhileAnExecPluginHangsAndClosingEndsIt() throws Exception {
        serve(rsa);
        Path pid = folder.resolve("login.pid");
        Path plugin = Files.writeString(folder.resolve("login"), """
                if [ -e "$0.asked" ]; then echo $$ > "$0.new"; mv "$0.new" "$0.pid"; exec sleep 600; fi
                touch "$0.asked"
                echo '{"status": {"token": "old", "expirationTimestamp": "2001-01-01T00:00:00Z"}}'
                """);
        configure(rsa, "exec: {command: sh, args: ['" + plugin + "']}");
        post();
        now = now.plusSeconds(2);
        post();
        await().until(() -> Files.exists(pid));
        ProcessHandle hanging =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();

        assertThat(post().ok()).isTrue();
        accepted = "new";
        Transport impatient = new Transport(credentials, () -> Duration.ofSeconds(2), new Observers());
        assertThat(impatient.send("POST", url(), new byte[0]).status()).isEqualTo(401);

        assertThat(hanging.isAlive()).isTrue();
        credentials.close();
        await().until(() -> !hanging.isAlive());
    }

    @Test
    void aBusyServerIsAskedAgainUnlessItsWaitIsTooLongOrTheCallerWaitsItself() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");

        retryAfters.add(1);
        assertThat(post().ok()).isTrue();
        assertThat(callers).hasSize(2);

        retryAfters.add(3600);
        assertThat(post().retryAfter()).isEqualTo(Duration.ofHours(1));

        retryAfters.add(1);
        assertThat(transport.sendOnce("POST", url(), new byte[0], () -> {}).status())
                .isEqualTo(429);
        assertThat(callers).hasSize(4);
    }

    @Test
    void aWriteWhosePermitEndsWhileTheServerIsBusyIsNotSentAgain() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        retryAfters.add(1);
        Runnable guard = () -> assertThat(callers).as("too late").isEmpty();

        assertThatThrownBy(() -> transport.send("POST", url(), new byte[0], guard))
                .hasMessageContaining("too late");
        assertThat(callers).hasSize(1);
    }

    @Test
    void aRefusedRequestIsNotRepeatedWithTheSameToken() throws Exception {
        serve(rsa);
        configure(rsa, "token: revoked");

        assertThat(post().failure("Cannot create"))
                .hasMessageContaining("refuses the credential")
                .hasMessageNotContaining("revoked");
        assertThat(callers).containsExactly("revoked");
    }

    @Test
    void aWriteWhosePermitEndsWhileTheTokenIsRenewedIsNotSent() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        post();
        accepted = "new";
        configure(rsa, "token: new");
        Runnable guard = () -> {
            if (callers.size() > 1) {
                throw new IllegalStateException("too late");
            }
        };

        assertThatThrownBy(() -> transport.send("POST", url(), new byte[0], guard))
                .hasMessage("too late");
        assertThat(callers).containsExactly("old", "old");
    }

    @Test
    void theLastGoodCredentialsStayWhileTheFileIsHalfWritten() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        post();

        Files.writeString(folder.resolve("config"), "clusters: [{");
        haveTheFilesReadAgain();

        assertThat(post().ok()).isTrue();
    }

    @Test
    void aRotatedClientCertificateIsUsedAtTheFirstRefusal() throws Exception {
        serve(rsa);
        accepted = "CN=rsa";
        present(rsa, rsa);
        assertThat(post().ok()).isTrue();

        accepted = "CN=elliptic";
        present(elliptic, elliptic);

        assertThat(post().ok()).isTrue();
        assertThat(callers).containsExactly("CN=rsa", "CN=rsa", "CN=elliptic");
    }

    @Test
    void aCertificateWhoseKeyHasNotBeenRotatedYetIsNotTaken() throws Exception {
        serve(rsa);
        accepted = "CN=elliptic";
        present(elliptic, elliptic);
        post();

        present(misnamed, elliptic);
        haveTheFilesReadAgain();

        assertThat(post().ok()).isTrue();
    }

    @Test
    void aServerOfAnotherAuthorityGetsNothingUntilTheKubeconfigTrustsIt() throws Exception {
        serve(elliptic);
        configure(rsa, "token: old");
        assertThatThrownBy(this::post).hasMessageContainingAll("TLS", "certificate-authority");
        assertThat(callers).isEmpty();

        configure(elliptic, "token: old");
        now = now.plusSeconds(2);

        assertThatThrownBy(this::post)
                .as("the failure that has the file read again")
                .isInstanceOf(IOException.class);
        assertThat(post().ok()).isTrue();
    }

    @Test
    void aTrustedCertificateForAnotherNameIsRefused() throws Exception {
        serve(misnamed);
        configure(misnamed, "token: old");

        assertThatThrownBy(this::post).hasMessageContaining("TLS");
        assertThat(callers).isEmpty();
    }

    @Test
    void aKeyThatCannotBeUsedIsNotQuoted() throws Exception {
        serve(rsa);
        present(rsa, rsa);
        Files.writeString(folder.resolve("me.key"), "-----BEGIN PRIVATE KEY-----\nc2VjcmV0\n-----END PRIVATE KEY-----");

        assertThatThrownBy(this::post)
                .hasMessageContaining("client-key")
                .rootCause()
                .isInstanceOf(KubeconfigException.class)
                .hasMessageNotContaining("c2VjcmV0");
    }

    @Test
    void requestsShareASocketUntilTheCredentialsAreClosed() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");

        post();
        post();
        assertThat(ports).hasSize(1);

        credentials.close();
        post();
        post();
        assertThat(ports).hasSize(3);
    }

    @Test
    void aWriteIsNotSentOnASocketThatTheServerHasClosed() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        post();

        int port = server.getAddress().getPort();
        server.stop(0);
        serve(rsa, port);

        assertThat(post().status()).isEqualTo(200);
        assertThat(callers).hasSize(2);
    }

    @Test
    void theJvmsProxyCarriesRequestsInATunnel() throws Exception {
        serve(rsa);
        configure(rsa, "token: old");
        ProxySelector before = ProxySelector.getDefault();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket proxy = new ServerSocket(0, 1, loopback);
                Socket upstream = new Socket(loopback, server.getAddress().getPort())) {
            ProxySelector.setDefault(ProxySelector.of(new InetSocketAddress(loopback, proxy.getLocalPort())));
            FutureTask<Reply> reply = started(this::post);
            try (Socket client = proxy.accept()) {
                BufferedReader head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
                assertThat(head.lines().takeWhile(line -> !line.isEmpty()).toList())
                        .first()
                        .isEqualTo("CONNECT 127.0.0.1:" + upstream.getPort() + " HTTP/1.1");
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
                started(() -> client.getInputStream().transferTo(upstream.getOutputStream()));
                started(() -> upstream.getInputStream().transferTo(client.getOutputStream()));

                assertThat(reply.get().status()).isEqualTo(200);
                assertThat(ports).containsExactly(upstream.getLocalPort());
            }
        } finally {
            ProxySelector.setDefault(before);
        }
    }

    /** A refused request waits for the reading that it causes. */
    private void haveTheFilesReadAgain() throws IOException {
        String before = accepted;
        accepted = "nobody";
        assertThat(post().status()).isEqualTo(401);
        accepted = before;
    }

    private static <T> FutureTask<T> started(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private Reply post() throws IOException {
        return transport.send("POST", url(), new byte[0]);
    }

    private String url() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    private void present(Identity certificate, Identity key) throws Exception {
        Files.writeString(folder.resolve("me.crt"), certificate.certificatePem());
        Files.writeString(folder.resolve("me.key"), key.keyPem());
        configure(rsa, "client-certificate: me.crt, client-key: me.key");
    }

    private void configure(Identity authority, String user) throws Exception {
        Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        Files.writeString(folder.resolve("config"), """
                clusters: [{name: it, cluster: {server: "%s", certificate-authority: ca.pem}}]
                contexts: [{name: it, context: {cluster: it, user: me}}]
                users: [{name: me, user: {%s}}]
                """.formatted(url(), user));
    }

    private void serve(Identity identity) throws Exception {
        serve(identity, 0);
    }

    private void serve(Identity identity, int port) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(identity.store(), Identity.PASSWORD.toCharArray());
        KeyStore clients = KeyStore.getInstance("PKCS12");
        clients.load(null, null);
        for (Identity client : List.of(rsa, elliptic, misnamed)) {
            clients.setCertificateEntry("client" + clients.size(), client.certificate());
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(clients);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        server = HttpsServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters asked = tls.getDefaultSSLParameters();
                asked.setWantClientAuth(true);
                parameters.setSSLParameters(asked);
            }
        });
        server.createContext("/", exchange -> {
            try (exchange) {
                String caller = caller((HttpsExchange) exchange);
                callers.add(caller);
                ports.add(exchange.getRemoteAddress().getPort());
                exchange.getRequestBody().readAllBytes();
                Integer busy = retryAfters.poll();
                if (busy != null) {
                    exchange.getResponseHeaders().add("Retry-After", busy.toString());
                }
                exchange.sendResponseHeaders(busy != null ? 429 : caller.equals(accepted) ? 200 : 401, -1);
            }
        });
        server.start();
    }

    private static String caller(HttpsExchange exchange) throws SSLPeerUnverifiedException {
        String bearer = exchange.getRequestHeaders().getFirst("Authorization");
        return bearer == null ? exchange.getSSLSession().getPeerPrincipal().getName() : bearer.replace("Bearer ", "");
    }
}
