package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.dispatch.Origin;

/** Finds the workspace that a review is about, and makes the clients that read there. Unit tests fake it. Thread-safe. */
public interface Tenants {
    /** A workspace's id and path. */
    record Tenant(String cluster, String path) {}

    /** Whose turn and limits the review takes. Never blocks. */
    String queueOf(Review review);

    /** @throws ApiException.Unavailable if the host does not know the workspace, as just after it has bound the export */
    Tenant of(Review review, String export);

    Client client(Origin origin, String export, Tenant tenant);
}
