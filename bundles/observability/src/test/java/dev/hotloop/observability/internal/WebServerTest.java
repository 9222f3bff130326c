package dev.hotloop.observability.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a host whose runtime is not running. */
class WebServerTest {
    final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    WebServer server;

    String exchange(Duration timeout, String request) throws IOException {
        Routes routes = new Routes(() -> new HostView(Optional.empty(), true), new Recorder(Clock.systemUTC()));
        server = new WebServer(InetAddress.getLoopbackAddress(), 0, routes, timer, timeout);
        URI url = URI.create(server.url());
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @AfterEach
    void stop() {
        server.close();
        timer.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            GET /healthz,             127.0.0.1:1,  503, The runtime is not running
            GET /readyz?verbose,      localhost,    503, The runtime is not running
            GET /metrics,             [::1]:8080,   200, hotloop_ready 0.0
            GET /status.json,         localhost:80, 200, The runtime is not running
            HEAD /,                   localhost,    200, default-src 'self'
            GET /status.json?after=x, localhost,    400, epoch milliseconds
            GET /page/page.js,        localhost,    404, /metrics
            POST /,                   localhost,    405, hotloop ctl
            GET /status.json,         shop.example, 403, etc/hotloop.observability.cfg
            """)
    void eachRequestGetsAnAnswerThatExplainsItself(String request, String host, int status, String text)
            throws IOException {
        assertThat(exchange(
                        Duration.ofMinutes(1),
                        request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n"))
                .startsWith("HTTP/1.1 " + status)
                .contains(text);
    }

    @Test
    void aClientThatStallsIsDropped() throws IOException {
        assertThat(exchange(Duration.ofSeconds(1), "GET /healthz HTTP/1.1\r\nHo"))
                .isEmpty();
    }
}
