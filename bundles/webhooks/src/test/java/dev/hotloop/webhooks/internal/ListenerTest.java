package dev.hotloop.webhooks.internal;

import static dev.hotloop.webhooks.internal.Fixtures.LOOPBACK;
import static dev.hotloop.webhooks.internal.Fixtures.PATH;
import static dev.hotloop.webhooks.internal.Fixtures.answer;
import static dev.hotloop.webhooks.internal.Fixtures.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import java.io.DataInputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ListenerTest {
    static final Duration LONG = Duration.ofMinutes(10);
    static final List<String> TRY_AGAIN = List.of(" 503 ", "Retry-After: 0", "Connection: close");

    final Fixtures fixtures = new Fixtures();
    final List<Socket> opened = new ArrayList<>();
    Listener listener;
    volatile Callers callers = new Callers(List.of());
    Duration idle = LONG;

    ListenerTest() throws Exception {}

    int listen(int connections, int body, long bodies, Duration transfer) throws Exception {
        var tls = new Certificates(Path.of(""), fixtures::secret, InstantSource.system())
                .load(Fixtures.settings(Map.of()));
        listener = new Listener(
                new InetSocketAddress(LOOPBACK, 0),
                () -> new Listener.Access(tls, callers, false),
                new Reviews(fixtures),
                new Listener.Limits(connections, body, bodies, transfer, idle));
        return listener.port();
    }

    Socket silent(int port) throws Exception {
        Socket socket = new Socket(LOOPBACK, port);
        socket.setSoTimeout(60_000);
        opened.add(socket);
        return socket;
    }

    @AfterEach
    void close() throws Exception {
        for (Socket socket : opened) {
            socket.close();
        }
        listener.close();
    }

    @Test
    void aBodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsDeclared() throws Exception {
        int port = listen(8, 100, 1000, LONG);
        SSLSocket chunked = fixtures.connect(port, null);
        chunked.getOutputStream()
                .write(("POST /x HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n65\r\n" + "x".repeat(101) + "\r\n")
                        .getBytes(UTF_8));

        assertThat(answer(chunked)).startsWith("413 ");
        assertThat(fixtures.post(port, PATH, "x".repeat(1_000_000))).startsWith("413 ");
        assertThat(fixtures.post(port, PATH, "x".repeat(100))).isEqualTo("200 " + "x".repeat(100));
    }

    @Test
    void largeReviewsThatFillTheMemoryKeepOutNoSmallOne() throws Exception {
        int port = listen(8, 100_000, 100_000, LONG);
        SSLSocket large = send(fixtures.connect(port, null), "/held", 100_000, "x".repeat(100_000));
        CompletableFuture<byte[]> review = fixtures.held.take();

        assertThat(fixtures.post(port, PATH, "x".repeat(100_000))).startsWith("503 ");
        assertThat(fixtures.post(port, PATH, "small")).isEqualTo("200 small");

        review.complete("done".getBytes(UTF_8));
        assertThat(answer(large)).isEqualTo("200 done");
    }

    @Test
    void silentCallersGiveWayAndACallThatIsBeingAnsweredDoesNot() throws Exception {
        int port = listen(3, 100, 1000, LONG);
        SSLSocket first = send(fixtures.connect(port, null), "/held", 1, "x");
        CompletableFuture<byte[]> review = fixtures.held.take();
        Socket oldest = silent(port);
        for (int i = 0; i < 10; i++) {
            silent(port);
        }

        assertThat(fixtures.post(port, PATH, "next")).isEqualTo("200 next");
        assertThat(oldest.getInputStream().read()).isEqualTo(-1);

        review.complete("first".getBytes(UTF_8));
        assertThat(answer(first)).isEqualTo("200 first");
    }

    @Test
    void aCallerThatSendsNothingIsDropped() throws Exception {
        int port = listen(3, 100, 1000, Duration.ofMillis(50));

        assertThat(silent(port).getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void closingTakesNoNewCallAndFinishesTheOneInFlight() throws Exception {
        int port = listen(3, 100, 1000, LONG);
        SSLSocket call = send(fixtures.connect(port, null), "/held", 1, "x");
        CompletableFuture<byte[]> review = fixtures.held.take();

        Thread closing = new Thread(listener::close);
        closing.start();
        await().atMost(Duration.ofMinutes(1)).until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        assertThatIOException().isThrownBy(() -> silent(port)).isInstanceOf(ConnectException.class);

        review.complete("late".getBytes(UTF_8));
        assertThat(answer(call)).isEqualTo("200 late");
        closing.join();
    }

    @Test
    void aConnectionCarriesManyCallsAndHoldsNoBodyBetweenThem() throws Exception {
        SSLSocket socket = open(listen(8, 100_000, 100_000, LONG));

        for (int call = 1; call < Listener.CALLS_PER_CONNECTION; call++) {
            assertThat(call(socket, "x".repeat(call < 3 ? 100_000 : 1))).contains(" 200 ", "Connection: keep-alive");
        }
        assertThat(call(socket, "x")).contains(" 200 ", "Connection: close");
    }

    @Test
    void anIdleConnectionIsToldToTryAgainAndLeftForTheCallerToClose() throws Exception {
        idle = Duration.ofMillis(1);
        SSLSocket socket = open(listen(8, 100, 1000, LONG));

        assertThat(next(socket)).contains(TRY_AGAIN);
        assertThatNoException().isThrownBy(() -> send(socket, PATH, 1_000_000, "x".repeat(1_000_000)));
    }

    @Test
    void closingTellsAnIdleConnectionToTryAgain() throws Exception {
        SSLSocket socket = open(listen(8, 100, 1000, LONG));
        call(socket, "x");

        Thread closing = new Thread(listener::close);
        closing.start();

        assertThat(next(socket)).contains(TRY_AGAIN);
        socket.close();
        closing.join();
    }

    @Test
    void aConnectionDoesNotOutlastTheRulesThatLetItIn() throws Exception {
        SSLSocket socket = open(listen(8, 100, 1000, LONG));
        call(socket, "x");

        callers = Callers.of(List.of("192.0.2.1"));

        assertThat(next(socket)).contains(TRY_AGAIN);
    }

    SSLSocket open(int port) throws Exception {
        SSLSocket socket = fixtures.connect(port, null);
        opened.add(socket);
        return socket;
    }

    static String call(SSLSocket socket, String body) throws Exception {
        return next(send(socket, PATH, body.length(), body, "keep-alive"));
    }

    /** Reads one answer, and returns its head. */
    static String next(SSLSocket socket) throws Exception {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) new DataInputStream(socket.getInputStream()).readByte());
        }
        String length = head.toString().replaceFirst("(?s).*Content-Length: (\\d+).*", "$1");
        socket.getInputStream().readNBytes(Integer.parseInt(length));
        return head.toString();
    }

    @Test
    void theProbeListsThePathsAndWhatIsNoReviewIsRefused() throws Exception {
        int port = listen(3, 100, 1000, LONG);

        assertThat(fixtures.post(port, "/probe", "{\"request\":{\"uid\":\"u\"}}"))
                .contains("\"uid\":\"u\"", "\"allowed\":false", "[" + PATH + "]");
        assertThat(fixtures.post(port, "/probe", "{")).startsWith("400 ");
    }
}
