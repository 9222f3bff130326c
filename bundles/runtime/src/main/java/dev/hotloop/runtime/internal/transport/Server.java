package dev.hotloop.runtime.internal.transport;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An API server, by URL. A request is sent again only if the server has refused its credential, or has answered 429
 * and the wait that it asks for ends within the request timeout. Thread-safe. An
 * {@link IOException} means that the outcome is unknown; its message names the cause and the remedy.
 */
public interface Server {
    /** @param body JSON; for {@code PATCH}, a JSON patch */
    Reply send(String method, String url, byte @Nullable [] body) throws IOException;

    /**
     * @param guard runs last thing before each sending, and throws to prevent it. Getting a credential can take longer
     *     than a host's Lease lasts.
     */
    default Reply send(String method, String url, byte @Nullable [] body, Runnable guard) throws IOException {
        guard.run();
        return send(method, url, body);
    }

    /** Returns a 429 at once. For a reconcile, whose key can wait in the queue without holding a worker. */
    default Reply sendOnce(String method, String url, byte @Nullable [] body, Runnable guard) throws IOException {
        return send(method, url, body, guard);
    }

    /**
     * A GET whose body is read as it comes. A 429 is left to the caller.
     *
     * @param lasts how long the server was asked to keep it open, or zero if it should answer at once
     * @throws Refusal if the status is not 200
     */
    InputStream stream(String url, Duration lasts) throws IOException;

    /** The same server, whose streams are asked for the objects' metadata alone. It may send more all the same. */
    default Server metadataOnly() {
        return this;
    }

    /** The server answered a streamed request with an error. */
    final class Refusal extends IOException {
        private final transient Reply reply;

        public Refusal(Reply reply) {
            super("HTTP " + reply.status());
            this.reply = reply;
        }

        public Reply reply() {
            return reply;
        }
    }
}
