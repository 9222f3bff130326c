package dev.hotloop.sandbox.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.ApiRequester;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.io.Closer;

/**
 * The real API server, reached as its administrator. Thread-safe. Nothing is retried, and a failure to get an answer is
 * an {@link UncheckedIOException}.
 */
public final class Upstream implements AutoCloseable {
    /** Above the minute after which the server gives up a request. */
    private static final Duration REPLY_LIMIT = Duration.ofMinutes(2);

    /** A watch lasts until the server or its client ends it. */
    private static final Duration WATCH_LIMIT = Duration.ofDays(365);

    private final Credentials credentials;
    private final ApiRequester requester;
    private final String url;

    public Upstream(Path kubeconfig) {
        credentials = new Credentials(new Kubeconfig(kubeconfig.toString(), "", Map.of()), Clock.systemUTC());
        requester = new ApiRequester(credentials, () -> REPLY_LIMIT, (method, server, status, took) -> {});
        url = credentials.access().base();
    }

    public Reply send(Request request) {
        return (Reply) exchange(request, false);
    }

    /** Gives a feed, which the caller must close, or the reply that refuses it. */
    public Answer watch(Request request) {
        return exchange(request, true);
    }

    private Answer exchange(Request request, boolean watch) {
        Body sent = request.body();
        // The server names the default field manager after the user agent.
        Map<String, String> headers = Map.of(
                "Accept", request.headers().getOrDefault("accept", "application/json"),
                "User-Agent", request.headers().getOrDefault("user-agent", "kcp"));
        try {
            ApiRequester.Response response = requester.sendOnce(
                    new ApiRequester.Request(
                            request.method(),
                            url + request.target(),
                            sent.contentType(),
                            sent.isEmpty() ? null : sent.bytes(),
                            () -> {}),
                    headers,
                    watch ? WATCH_LIMIT : REPLY_LIMIT);
            if (watch && response.status() == 200) {
                return new Feed(
                        new BufferedReader(new InputStreamReader(response.body(), UTF_8))::readLine,
                        () -> Closer.closeQuietly(response.body()));
            }
            try (InputStream body = response.body()) {
                String type = String.join("", values(response, "Content-Type"));
                return new Reply(response.status(), new Body(type, body.readAllBytes()), values(response, "Warning"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException("kube-apiserver did not answer: " + e.getMessage(), e));
        }
    }

    private static List<String> values(ApiRequester.Response response, String header) {
        return Arrays.stream(response.head().getHeaders(header))
                .map(Header::getValue)
                .toList();
    }

    @Override
    public void close() {
        credentials.close();
    }
}
