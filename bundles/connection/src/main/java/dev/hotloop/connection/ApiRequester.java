package dev.hotloop.connection;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.MessageHeaders;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.pool.PoolEntry;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests with the kubeconfig's credentials, on the caller's thread. A request is sent again only after a 401 or
 * a 429, by which the server says that it did nothing. Thread-safe. An {@link IOException} means that the outcome is
 * unknown; its message names the cause and the remedy.
 */
public final class ApiRequester {
    private static final Duration WATCH_GRACE = Duration.ofSeconds(5);
    private static final Duration LONGEST_LIST = Duration.ofMinutes(10);
    private static final Duration SHORTEST_RETRY = Duration.ofSeconds(1);
    private static final int LONGEST_RESPONSE = 64 << 20;
    private static final Map<String, String> HEADERS = Map.of("Accept", "application/json", "User-Agent", "hotloop");

    /** @param guard runs last thing before each sending, and throws to prevent it */
    @SuppressWarnings("ArrayRecordComponent") // Requests are never compared, and a copy of the body would only cost.
    public record Request(String method, String url, String contentType, byte @Nullable [] body, Runnable guard) {}

    /**
     * @param retryAfter zero if the server named no time
     * @param body to be closed
     */
    public record Response(int status, Duration retryAfter, MessageHeaders head, InputStream body) {

        /** Reads and closes the body. */
        public byte[] bytes() throws IOException {
            try (body) {
                return body.readNBytes(LONGEST_RESPONSE);
            }
        }
    }

    /** Hears of each sending. The status is 0 if no answer came. */
    @FunctionalInterface
    public interface Listener {
        void sent(String method, String authority, int status, Duration took);
    }

    /** See {@link ResponseBody} for the durations. */
    private record Call(Request request, URI uri, Map<String, String> headers, Duration silence, Duration lifetime) {}

    private final Credentials credentials;
    private final Supplier<Duration> timeout;
    private final Listener listener;

    /** @param timeout how long the server may stay silent when it owes an answer */
    public ApiRequester(Credentials credentials, Supplier<Duration> timeout, Listener listener) {
        this.credentials = credentials;
        this.timeout = timeout;
        this.listener = listener;
    }

    /** After a 429, waits as long as the server asks and sends again, unless that wait would end past the timeout. */
    public Response send(Request request) throws IOException {
        long deadline = System.nanoTime() + timeout.get().toNanos();
        while (true) {
            Response response = sendOnce(request);
            Duration pause = response.retryAfter.isZero() ? SHORTEST_RETRY : response.retryAfter;
            if (response.status != 429 || deadline - System.nanoTime() < pause.toNanos()) {
                return response;
            }
            response.body.close();
            try {
                Thread.sleep(pause.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw interrupted();
            }
        }
    }

    /** Returns a 429 at once. */
    public Response sendOnce(Request request) throws IOException {
        return sendOnce(request, HEADERS, timeout.get());
    }

    /**
     * For a proxy, which passes on its client's headers. Returns a 429 at once.
     *
     * @param headers in place of the usual {@code Accept} and {@code User-Agent}
     * @param lasts how long the response's body may take
     */
    public Response sendOnce(Request request, Map<String, String> headers, Duration lasts) throws IOException {
        return authenticated(new Call(request, parse(request.url), headers, lasts, lasts));
    }

    /**
     * A GET whose body may take long. Returns a 429 at once.
     *
     * @param lasts how long the server was asked to keep it open, or zero if it should answer at once
     */
    public Response stream(String url, Duration lasts) throws IOException {
        return stream(url, lasts, "application/json");
    }

    /** @param accept the media types to ask for */
    public Response stream(String url, Duration lasts, String accept) throws IOException {
        Map<String, String> headers = new HashMap<>(HEADERS);
        headers.put("Accept", accept);
        Duration lifetime = lasts.isZero() ? LONGEST_LIST : lasts.plus(WATCH_GRACE);
        Duration silence = lasts.isZero() ? timeout.get() : lifetime;
        return authenticated(
                new Call(new Request("GET", url, "", null, () -> {}), parse(url), headers, silence, lifetime));
    }

    private Response authenticated(Call call) throws IOException {
        Credentials.Snapshot current;
        Response response;
        try {
            current = credentials.current();
        } catch (KubeconfigException e) {
            throw new IOException(e.getMessage(), e);
        }
        try {
            response = attempt(current, call);
        } catch (IOException e) {
            if (e.getCause() instanceof SSLException) {
                // The next attempt then has the new certificates, if they were rotated.
                credentials.insteadOf(current, timeout.get());
            }
            throw e;
        }
        Credentials.Snapshot fresh = response.status == 401 ? credentials.insteadOf(current, timeout.get()) : null;
        if (fresh == null) {
            return response;
        }
        response.body.close();
        return attempt(fresh, call);
    }

    private Response attempt(Credentials.Snapshot snapshot, Call call) throws IOException {
        call.request.guard.run();
        long start = System.nanoTime();
        int status = 0;
        try {
            Response response = exchange(snapshot, call);
            status = response.status;
            return response;
        } catch (IOException e) {
            throw Thread.currentThread().isInterrupted() ? interrupted() : new IOException(explain(call.uri, e), e);
        } finally {
            listener.sent(
                    call.request.method, call.uri.getAuthority(), status, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private Response exchange(Credentials.Snapshot snapshot, Call call) throws IOException {
        ClassicHttpRequest request = message(call, snapshot.access());
        ConnectionPool pool = snapshot.pool();
        PoolEntry<String, HttpConnection> entry = pool.lease(call.uri, timeout.get());
        try {
            HttpConnection connection = entry.getConnection();
            // Connecting can take longer than the right to write lasts.
            call.request.guard.run();
            connection.waitAtMost(timeout.get().toNanos());
            ClassicHttpResponse head = connection.send(request);
            boolean keepAlive =
                    DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, head, HttpCoreContext.create());
            HttpEntity entity = head.getEntity();
            InputStream body = new ResponseBody(
                    connection,
                    entity == null ? InputStream.nullInputStream() : entity.getContent(),
                    complete -> pool.release(entry, complete && keepAlive),
                    call.silence,
                    call.lifetime);
            return new Response(head.getCode(), retryAfter(head), head, body);
        } catch (IOException | RuntimeException | Error e) {
            pool.release(entry, false);
            throw e;
        }
    }

    private static ClassicHttpRequest message(Call call, Access access) {
        String path = call.uri.getRawPath().isEmpty() ? "/" : call.uri.getRawPath();
        String query = call.uri.getRawQuery();
        ClassicHttpRequest message =
                new BasicClassicHttpRequest(call.request.method, null, null, path + (query == null ? "" : "?" + query));
        message.addHeader("Host", call.uri.getRawAuthority());
        call.headers.forEach(message::addHeader);
        access.headers().forEach(header -> message.addHeader(header.getKey(), header.getValue()));
        String token = access.credential().token();
        if (!token.isEmpty()) {
            message.setHeader("Authorization", "Bearer " + token);
        }
        byte[] body = call.request.body;
        if (body != null) {
            message.addHeader("Content-Type", call.request.contentType);
            message.addHeader("Content-Length", body.length);
            message.setEntity(new ByteArrayEntity(body, null));
        }
        return message;
    }

    private static Duration retryAfter(ClassicHttpResponse head) {
        Header wait = head.getFirstHeader("Retry-After");
        return wait != null && wait.getValue().matches("\\d{1,5}")
                ? Duration.ofSeconds(Long.parseLong(wait.getValue()))
                : Duration.ZERO;
    }

    private static URI parse(String url) throws IOException {
        try {
            URI uri = URI.create(url);
            if (Access.isSafe(uri)) {
                return uri;
            }
        } catch (IllegalArgumentException e) {
            throw new IOException(url + " is no URL. Correct the server's address.", e);
        }
        throw new IOException(url + " is not https, so no credential is sent there. Correct the server's address.");
    }

    private static InterruptedIOException interrupted() {
        return new InterruptedIOException("the request was interrupted");
    }

    private static String explain(URI uri, IOException failure) {
        String server = "the server at " + uri.getAuthority();
        String detail = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        if (failure instanceof Tunnel.ProxyException) {
            return detail;
        }
        if (failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException) {
            return server + " cannot be reached. Start it, or correct the kubeconfig.";
        }
        if (failure instanceof SocketTimeoutException) {
            return server + " did not answer in time. Check its load and the network.";
        }
        if (failure instanceof SSLException) {
            return "TLS with " + server + " failed (" + detail
                    + "). Check the kubeconfig's certificate-authority and tls-server-name.";
        }
        return "the connection to " + server + " broke (" + detail + ").";
    }
}
