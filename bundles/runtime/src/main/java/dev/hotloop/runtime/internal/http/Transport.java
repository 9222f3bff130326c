package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Observers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;

/** The real {@link Server}: HTTP with the kubeconfig's credentials. */
public final class Transport implements Server {
    private static final Duration WATCH_GRACE = Duration.ofSeconds(5);
    private static final Duration LONGEST_LIST = Duration.ofMinutes(10);
    private static final int LONGEST_REPLY = 64 << 20;

    /** See {@link Body} for the durations. */
    @SuppressWarnings("ArrayRecordComponent") // Calls are never compared, and a copy of the body would only cost.
    private record Call(
            String method, URI uri, byte @Nullable [] body, Duration silence, Duration lifetime, Runnable guard) {}

    private record Response(int status, Duration retryAfter, Body body) {
        Reply whole() throws IOException {
            try (body) {
                return new Reply(status, body.readNBytes(LONGEST_REPLY), retryAfter);
            }
        }
    }

    private final Credentials credentials;
    private final Supplier<Duration> patience;
    private final Observers observers;

    /** @param patience how long the server may stay silent when it owes an answer */
    public Transport(Credentials credentials, Supplier<Duration> patience, Observers observers) {
        this.credentials = credentials;
        this.patience = patience;
        this.observers = observers;
    }

    @Override
    public Reply send(String method, String url, byte @Nullable [] body) throws IOException {
        return send(method, url, body, () -> {});
    }

    @Override
    public Reply send(String method, String url, byte @Nullable [] body, Runnable guard) throws IOException {
        return exchange(new Call(method, parse(url), body, patience.get(), patience.get(), guard))
                .whole();
    }

    @Override
    public InputStream stream(String url, Duration lasts) throws IOException {
        Duration lifetime = lasts.isZero() ? LONGEST_LIST : lasts.plus(WATCH_GRACE);
        Duration silence = lasts.isZero() ? patience.get() : lifetime;
        Response response = exchange(new Call("GET", parse(url), null, silence, lifetime, () -> {}));
        if (response.status != 200) {
            throw new Refusal(response.whole());
        }
        return response.body;
    }

    private Response exchange(Call call) throws IOException {
        Connection connection = connection();
        Response response;
        try {
            response = attempt(connection, call);
        } catch (IOException e) {
            if (e.getCause() instanceof SSLException) {
                // The next attempt then has the new certificates, if they were rotated.
                credentials.insteadOf(connection);
            }
            throw e;
        }
        if (response.status != 401) {
            return response;
        }
        Connection fresh = credentials.insteadOf(connection);
        if (fresh == null) {
            return response;
        }
        response.body.close();
        return attempt(fresh, call);
    }

    private Response attempt(Connection connection, Call call) throws IOException {
        call.guard.run();
        long start = System.nanoTime();
        int status = 0;
        try {
            Response response = converse(connection, call);
            status = response.status;
            return response;
        } catch (IOException e) {
            throw Thread.currentThread().isInterrupted()
                    ? new InterruptedIOException("the request was interrupted")
                    : new IOException(explain(call.uri, e), e);
        } finally {
            int answered = status;
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            observers.tell(observer -> observer.requested(call.method, call.uri.getAuthority(), answered, took));
        }
    }

    private Response converse(Connection connection, Call call) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            // It would close each idle wire that it touches.
            throw new InterruptedIOException();
        }
        ClassicHttpRequest request = request(call, connection.access().token());
        Wire wire = connection.wires().take(call.uri, patience.get());
        try {
            // Connecting can take longer than the right to write lasts.
            call.guard.run();
            wire.waitAtMost(patience.get().toNanos());
            ClassicHttpResponse head = wire.send(request);
            Runnable atEnd = DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, head, HttpCoreContext.create())
                    ? () -> connection.wires().give(call.uri, wire)
                    : wire::close;
            HttpEntity entity = head.getEntity();
            InputStream content = entity == null ? InputStream.nullInputStream() : entity.getContent();
            return new Response(
                    head.getCode(), retryAfter(head), new Body(wire, content, atEnd, call.silence, call.lifetime));
        } catch (IOException | RuntimeException | Error e) {
            wire.close();
            throw e;
        }
    }

    private static ClassicHttpRequest request(Call call, String token) {
        String path = call.uri.getRawPath().isEmpty() ? "/" : call.uri.getRawPath();
        String query = call.uri.getRawQuery();
        ClassicHttpRequest request =
                new BasicClassicHttpRequest(call.method, null, null, path + (query == null ? "" : "?" + query));
        request.addHeader("Host", call.uri.getRawAuthority());
        request.addHeader("Accept", "application/json");
        request.addHeader("User-Agent", "hotloop");
        if (!token.isEmpty()) {
            request.addHeader("Authorization", "Bearer " + token);
        }
        if (call.body != null) {
            request.addHeader(
                    "Content-Type", call.method.equals("PATCH") ? "application/json-patch+json" : "application/json");
            request.addHeader("Content-Length", call.body.length);
            request.setEntity(new ByteArrayEntity(call.body, null));
        }
        return request;
    }

    private static Duration retryAfter(ClassicHttpResponse head) {
        Header wait = head.getFirstHeader("Retry-After");
        return wait != null && wait.getValue().matches("\\d{1,5}")
                ? Duration.ofSeconds(Long.parseLong(wait.getValue()))
                : Duration.ZERO;
    }

    private Connection connection() throws IOException {
        try {
            return credentials.current();
        } catch (KubeconfigException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static URI parse(String url) throws IOException {
        try {
            URI uri = URI.create(url);
            if (Connection.safe(uri)) {
                return uri;
            }
        } catch (IllegalArgumentException e) {
            throw new IOException(url + " is no URL. Correct the server's address.", e);
        }
        throw new IOException(url + " is not https, so no credential is sent there. Correct the server's address.");
    }

    private static String explain(URI uri, IOException failure) {
        String server = "the server at " + uri.getAuthority();
        if (failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException) {
            return server + " cannot be reached. Start it, or correct the kubeconfig.";
        }
        if (failure instanceof SocketTimeoutException) {
            return server + " did not answer in time. Check its load and the network.";
        }
        if (failure instanceof SSLException) {
            return "TLS with " + server + " failed (" + Failures.describe(failure)
                    + "). Check the kubeconfig's certificate-authority.";
        }
        return "the connection to " + server + " broke (" + Failures.describe(failure) + ").";
    }
}
