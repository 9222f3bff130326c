package dev.hotloop.runtime.internal.http;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.support.Observers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The real {@link Server}: HTTP with the kubeconfig's credentials. */
public final class Transport implements Server {
    private static final Duration WATCH_GRACE = Duration.ofSeconds(5);
    private static final Duration LONGEST_LIST = Duration.ofMinutes(10);
    private static final int LONGEST_REPLY = 64 << 20;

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
        return whole(exchange(method, url, body, patience.get(), patience.get(), guard));
    }

    @Override
    public InputStream stream(String url, Duration lasts) throws IOException {
        Duration lifetime = lasts.isZero() ? LONGEST_LIST : lasts.plus(WATCH_GRACE);
        HttpResponse<Body> response =
                exchange("GET", url, null, lasts.isZero() ? patience.get() : lifetime, lifetime, () -> {});
        if (response.statusCode() != 200) {
            throw new Refusal(whole(response));
        }
        return response.body();
    }

    private HttpResponse<Body> exchange(
            String method, String url, byte @Nullable [] body, Duration silence, Duration lifetime, Runnable guard)
            throws IOException {
        URI uri = parse(url);
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(patience.get())
                .header("Accept", "application/json")
                .header("User-Agent", "hotloop")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        Function<Registration, Body> handler = use -> new Body(silence, lifetime, use);
        Connection connection = connection();
        HttpResponse<Body> response;
        guard.run();
        try {
            response = attempt(connection, request, handler);
        } catch (IOException e) {
            if (e.getCause() instanceof SSLException) {
                // The next attempt then has the new certificates, if they were rotated.
                credentials.insteadOf(connection);
            }
            throw e;
        }
        Connection fresh = response.statusCode() == 401 ? credentials.insteadOf(connection) : null;
        if (fresh == null) {
            return response;
        }
        response.body().close();
        guard.run();
        return attempt(fresh, request, handler);
    }

    private HttpResponse<Body> attempt(
            Connection connection, HttpRequest.Builder builder, Function<Registration, Body> handler)
            throws IOException {
        String token = connection.access().token();
        HttpRequest request =
                (token.isEmpty() ? builder : builder.copy().header("Authorization", "Bearer " + token)).build();
        Registration use = connection.client().use();
        long start = System.nanoTime();
        int status = 0;
        try {
            HttpResponse<Body> response = connection.client().http.send(request, head -> handler.apply(use));
            status = response.statusCode();
            return response;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the request was interrupted");
        } catch (IOException e) {
            throw new IOException(explain(request.uri(), e), e);
        } finally {
            if (status == 0) {
                use.close();
            }
            int answered = status;
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            observers.tell(observer ->
                    observer.requested(request.method(), request.uri().getAuthority(), answered, took));
        }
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

    private static Reply whole(HttpResponse<Body> response) throws IOException {
        String wait = response.headers().firstValue("Retry-After").orElse("");
        try (Body body = response.body()) {
            return new Reply(
                    response.statusCode(),
                    body.readNBytes(LONGEST_REPLY),
                    wait.matches("\\d{1,5}") ? Duration.ofSeconds(Long.parseLong(wait)) : Duration.ZERO);
        }
    }

    private static String explain(URI uri, IOException failure) {
        String server = "the server at " + uri.getAuthority();
        if (failure instanceof ConnectException) {
            return server + " cannot be reached. Start it, or correct the kubeconfig.";
        }
        if (failure instanceof HttpTimeoutException) {
            return server + " did not answer in time. Check its load and the network.";
        }
        if (failure instanceof SSLException) {
            return "TLS with " + server + " failed (" + Failures.describe(failure)
                    + "). Check the kubeconfig's certificate-authority.";
        }
        return "the connection to " + server + " broke (" + Failures.describe(failure) + ").";
    }
}
