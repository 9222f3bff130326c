package dev.hotloop.runtime.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.spi.RawClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpHeaders;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.ByteArrayInputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * fabric8's HTTP client, which answers each request as an {@link ApiCall}, on the caller's thread. It does not extend
 * fabric8's {@code StandardHttpClient}, since that repeats failed writes and has a timer thread.
 */
record BoundHttpClient(RawClient client) implements HttpClient, HttpClient.DerivedClientBuilder {
    /** What fabric8 takes for the server's name. It is never looked up. */
    static final String HOST = "workspace.invalid";

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Answer(int code, byte[] body) {}

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, Class<T> type) {
        try {
            Answer answer = answer((StandardHttpRequest) request);
            return CompletableFuture.completedFuture(new Response<>(request, answer.code, as(type, answer.body)));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(new KubernetesClientException(e.getMessage(), e));
        }
    }

    /**
     * A refusal becomes the status code that fabric8's users expect. An outage stays an exception: it must not count as
     * the controller's fault, and fabric8 would answer a 5xx by writing again.
     */
    private Answer answer(StandardHttpRequest request) {
        client.requireOpen();
        try {
            return new Answer(200, new ApiCall(client, request).perform());
        } catch (ApiException.NotFound e) {
            return refusal(404, "NotFound", e);
        } catch (ApiException.Exists e) {
            return refusal(409, "AlreadyExists", e);
        } catch (ApiException.Conflict e) {
            return refusal(409, "Conflict", e);
        } catch (ApiException.Invalid e) {
            return refusal(422, "Invalid", e);
        } catch (ApiException.Forbidden e) {
            return refusal(403, "Forbidden", e);
        }
    }

    private static Answer refusal(int code, String reason, ApiException failure) {
        return new Answer(
                code,
                Json.bytes(Json.object()
                        .put("apiVersion", "v1")
                        .put("kind", "Status")
                        .put("status", "Failure")
                        .put("code", code)
                        .put("reason", reason)
                        .put("message", failure.getMessage())));
    }

    private static <T> T as(Class<T> type, byte[] body) {
        if (type == byte[].class) {
            return type.cast(body);
        }
        if (type == String.class) {
            return type.cast(new String(body, UTF_8));
        }
        return type.cast(
                type == Reader.class ? new StringReader(new String(body, UTF_8)) : new ByteArrayInputStream(body));
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytes(
            HttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        throw noStreams();
    }

    @Override
    public WebSocket.Builder newWebSocketBuilder() {
        throw noStreams();
    }

    static UnsupportedOperationException noStreams() {
        return new UnsupportedOperationException("fabric8's watches, informers, waits, exec and other streams are not"
                + " supported, since they would outlive a swap. Watch the kind in the controller's definition, and return"
                + " Result.waiting.");
    }

    @Override
    public HttpRequest.Builder newHttpRequestBuilder() {
        return new StandardHttpRequest.Builder();
    }

    @Override
    public DerivedClientBuilder newBuilder() {
        return this;
    }

    @Override
    public HttpClient build() {
        return this;
    }

    @Override
    public DerivedClientBuilder addOrReplaceInterceptor(String name, @Nullable Interceptor interceptor) {
        if (interceptor != null) {
            throw new UnsupportedOperationException("Interceptors are not supported: the host sends the requests.");
        }
        return this;
    }

    @Override
    public DerivedClientBuilder authenticatorNone() {
        return this;
    }

    /** fabric8 tags a client with its timeouts and retries. The host's apply instead. */
    @Override
    public DerivedClientBuilder tag(@Nullable Object value) {
        if (value instanceof RequestConfig config && config.getImpersonateUsername() != null) {
            throw new UnsupportedOperationException("Impersonation is not supported: the host has one identity.");
        }
        return this;
    }

    @Override
    public void close() {}

    @Override
    public boolean isClosed() {
        return false;
    }

    private static final class Response<T> extends StandardHttpHeaders implements HttpResponse<T> {
        private final HttpRequest request;
        private final int code;
        private final T body;

        Response(HttpRequest request, int code, T body) {
            this.request = request;
            this.code = code;
            this.body = body;
        }

        @Override
        public int code() {
            return code;
        }

        @Override
        public T body() {
            return body;
        }

        @Override
        public HttpRequest request() {
            return request;
        }

        @Override
        public Optional<HttpResponse<?>> previousResponse() {
            return Optional.empty();
        }
    }
}
