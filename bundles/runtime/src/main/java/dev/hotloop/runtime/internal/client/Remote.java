package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One kind in one workspace, for the length of one call, and the reads of it. Each tells the cache what it learned.
 *
 * @param url of the workspace
 * @param store null if nobody watches the kind
 * @param cached whether this caller may trust the store
 * @param claimLabels the labels without which the workspace's claim hides an object of this kind
 */
record Remote(
        Clients clients,
        Session session,
        ApiResource resource,
        String url,
        String cluster,
        String workspace,
        @Nullable Store store,
        boolean cached,
        Map<String, String> claimLabels) {

    Key key(String namespace, String name) {
        return new Key(cluster, namespace, name);
    }

    /** Such as "Widget a in root:shop". */
    String describe(Key key) {
        return resource.kind() + " " + key + " in " + workspace;
    }

    /** Whether a write may start from the cached state, and be skipped if that shows nothing to do. */
    boolean trusts(Key key) {
        return cached && store != null && store.synced() && !store.isStale(key);
    }

    /** From the cache if the caller may trust that. */
    @Nullable
    Stored get(Key key) {
        return cached ? syncedStore().get(key) : fetch(key);
    }

    List<Stored> list(Map<String, String> labels) {
        if (cached) {
            return syncedStore().list(cluster, labels);
        }
        // Labels are checked here as well, since a value could hold the selector's own syntax.
        String selector = labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(","));
        String all = url + resource.path("") + (labels.isEmpty() ? "" : "?labelSelector=" + Listing.escape(selector));
        String failed = "Cannot list " + resource + " in " + workspace;
        try {
            return clients
                    .limited(cluster, workspace, () -> Listing.fetch(clients.server, all, cluster, Bounds.NONE))
                    .objects()
                    .stream()
                    .filter(object -> object.mayHaveLabels(labels))
                    .toList();
        } catch (Server.Refusal refusal) {
            throw Refusals.of(resource, refusal.reply(), failed, "");
        } catch (IOException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    /** From the server. */
    @Nullable
    Stored fetch(Key key) {
        String failed = "Cannot read " + describe(key);
        Stored believed = store == null ? null : store.get(key);
        Reply reply;
        try {
            reply = send("GET", address(key), null, () -> {});
        } catch (IOException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
        if (reply.lacks(key.name())) {
            gone(key, believed);
            return null;
        }
        Stored object = scan(reply, failed, key);
        if (store != null) {
            store.confirm(object);
        }
        return object;
    }

    /** @param guard see {@link Server#send} */
    Reply send(String method, String to, byte @Nullable [] body, Runnable guard) throws IOException {
        return clients.limited(
                cluster,
                workspace,
                () -> session.permit().isRetried()
                        ? clients.server.sendOnce(method, to, body, guard)
                        : clients.server.send(method, to, body, guard));
    }

    /** Tells the cache that the server has no object under the key. */
    void gone(Key key, @Nullable Stored believed) {
        if (store != null && believed != null) {
            store.confirmGone(believed);
        } else if (store != null && store.get(key) == null) {
            store.confirmAbsent(key);
        }
    }

    Stored scan(Reply reply, String failed, Key key) {
        if (!reply.ok()) {
            throw Refusals.of(resource, reply, failed, key.name());
        }
        try {
            return Scanner.scan(reply.body(), cluster);
        } catch (IllegalArgumentException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    private Store syncedStore() {
        if (store == null || !store.synced()) {
            throw new ApiException.Unavailable("The " + resource + " of " + workspace + " have not been listed yet.");
        }
        return store;
    }

    String address(Key key) {
        return url + resource.path(key.namespace()) + "/" + Listing.escape(key.name());
    }
}
