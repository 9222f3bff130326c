package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.connection.ApiRequester;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.ServerKind;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets fabric8's client connect just as a host does. Its own HTTP client for the JDK ignores {@code tls-server-name},
 * and cannot use a SOCKS or HTTPS proxy. Only plain requests are supported, and they block. Thread-safe.
 */
final class AdminHttpClient implements HttpClient {
    private static final int ATTEMPTS = 3;

    /** @param message the body as text, which fabric8 reports if it is no Status */
    private record Response<T>(HttpRequest request, int code, T body, String message) implements HttpResponse<T> {
        @Override
        public Optional<HttpResponse<?>> previousResponse() {
            return Optional.empty();
        }

        @Override
        public List<String> headers(String name) {
            return List.of();
        }

        @Override
        public Map<String, List<String>> headers() {
            return Map.of();
        }
    }

    private final Credentials credentials;
    private final ApiRequester requester;
    private volatile boolean closed;

    AdminHttpClient(Credentials credentials) {
        this.credentials = credentials;
        this.requester = new ApiRequester(credentials, () -> Duration.ofSeconds(60), (method, to, status, took) -> {});
    }

    /** Of the server's refusals only that of the credential is thrown. */
    Reply send(String method, String url, String contentType, @Nullable String body) {
        HttpRequest request = newHttpRequestBuilder()
                .uri(url)
                .method(method, contentType, body)
                .build();
        Response<byte[]> response = exchange(request, byte[].class);
        return new Reply(
                response.code,
                ServerKind.Answer.of(response.code, response.body).json());
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, Class<T> type) {
        return CompletableFuture.completedFuture(exchange(request, type));
    }

    /** Every step of an installation can be repeated, so a request is sent again if the server fails. */
    private <T> Response<T> exchange(HttpRequest request, Class<T> type) {
        String body = request.bodyString();
        ApiRequester.Request plain = new ApiRequester.Request(
                request.method(),
                request.uri().toString(),
                Objects.requireNonNullElse(((StandardHttpRequest) request).getContentType(), ""),
                body == null ? null : body.getBytes(UTF_8),
                () -> {});
        try {
            for (int attempt = 1; ; attempt++) {
                ApiRequester.Response response = requester.send(plain);
                byte[] bytes = response.bytes();
                if (response.status() == 401) {
                    throw new InstallException(request.uri().getAuthority()
                            + " refused the credential; log in again, or use a newer kubeconfig");
                }
                if (response.status() < 500 || attempt == ATTEMPTS) {
                    String text = new String(bytes, UTF_8);
                    return new Response<>(
                            request, response.status(), type.cast(type == String.class ? text : bytes), text);
                }
                Polling.sleep(100L * attempt);
            }
        } catch (IOException e) {
            throw new InstallException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public HttpRequest.Builder newHttpRequestBuilder() {
        return new StandardHttpRequest.Builder();
    }

    @Override
    public void close() {
        closed = true;
        credentials.close();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public DerivedClientBuilder newBuilder() {
        throw new UnsupportedOperationException("derived clients");
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytes(
            HttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        throw new UnsupportedOperationException("streams");
    }

    @Override
    public WebSocket.Builder newWebSocketBuilder() {
        throw new UnsupportedOperationException("WebSockets");
    }
}
