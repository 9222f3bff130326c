package dev.hotloop.runtime.internal.transport;

import dev.hotloop.connection.ApiRequester;
import dev.hotloop.connection.ApiRequester.Request;
import dev.hotloop.connection.ApiRequester.Response;
import dev.hotloop.connection.Credentials;
import dev.hotloop.runtime.internal.support.Observers;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The real {@link Server}: HTTP with the kubeconfig's credentials. */
public final class Transport implements Server {
    private final ApiRequester requester;
    private final boolean metadataOnly;

    /** @param timeout how long the server may stay silent when it owes an answer */
    public Transport(Credentials credentials, Supplier<Duration> timeout, Observers observers) {
        this.requester = new ApiRequester(
                credentials,
                timeout,
                (method, authority, status, took) ->
                        observers.tell(observer -> observer.requested(method, authority, status, took)));
        this.metadataOnly = false;
    }

    private Transport(ApiRequester requester, boolean metadataOnly) {
        this.requester = requester;
        this.metadataOnly = metadataOnly;
    }

    @Override
    public Server metadataOnly() {
        return new Transport(requester, true);
    }

    @Override
    public Reply send(String method, String url, byte @Nullable [] body) throws IOException {
        return send(method, url, body, () -> {});
    }

    @Override
    public Reply send(String method, String url, byte @Nullable [] body, Runnable guard) throws IOException {
        return whole(requester.send(request(method, url, body, guard)));
    }

    @Override
    public Reply sendOnce(String method, String url, byte @Nullable [] body, Runnable guard) throws IOException {
        return whole(requester.sendOnce(request(method, url, body, guard)));
    }

    @Override
    public InputStream stream(String url, Duration lasts) throws IOException {
        Response response = metadataOnly
                ? requester.stream(
                        url, lasts, metadataAs(lasts.isZero() ? "PartialObjectMetadataList" : "PartialObjectMetadata"))
                : requester.stream(url, lasts);
        if (response.status() != 200) {
            throw new Refusal(whole(response));
        }
        return response.body();
    }

    private static String metadataAs(String kind) {
        return "application/json;as=" + kind + ";g=meta.k8s.io;v=v1,application/json";
    }

    private static Request request(String method, String url, byte @Nullable [] body, Runnable guard) {
        String type = method.equals("PATCH") ? "application/json-patch+json" : "application/json";
        return new Request(method, url, type, body, guard);
    }

    private static Reply whole(Response response) throws IOException {
        return new Reply(response.status(), response.bytes(), response.retryAfter());
    }
}
