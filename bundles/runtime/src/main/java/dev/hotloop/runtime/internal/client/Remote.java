package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One kind in one workspace, for the length of one call. Each method is at most one request, and tells the cache what
 * it learned.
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
            return syncedStore().list(cluster).stream()
                    .filter(object -> object.hasLabels(labels))
                    .toList();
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
                    .filter(object -> object.hasLabels(labels))
                    .toList();
        } catch (Server.Refusal refusal) {
            throw failure(refusal.reply(), failed, "");
        } catch (IOException e) {
            throw unknown(failed, e);
        }
    }

    /** From the server. */
    @Nullable
    Stored fetch(Key key) {
        String failed = "Cannot read " + describe(key);
        Stored believed = store == null ? null : store.get(key);
        Reply reply;
        try {
            reply = clients.limited(cluster, workspace, () -> clients.server.send("GET", address(key), null));
        } catch (IOException e) {
            throw unknown(failed, e);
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

    Stored create(Key key, ObjectNode document) {
        String failed = "Cannot create " + describe(key);
        Reply reply = write("POST", url + resource.path(key.namespace()) + options(), key, document, failed);
        if (!key.namespace().isEmpty() && reply.lacks(key.namespace())) {
            throw reply.failure(failed);
        }
        return wrote(scan(reply, failed, key));
    }

    /** The document's UID and resourceVersion guard the write. */
    Stored update(Stored before, Part part, ObjectNode document) {
        Key key = before.key();
        String failed = "Cannot update " + (part == Part.STATUS ? "the status of " : "") + describe(key);
        Stored after =
                wrote(scan(write("PUT", address(key) + part.suffix + options(), key, document, failed), failed, key));
        if (before.deleting() && part == Part.MAIN && unheld(document) && !session.dryRun()) {
            session.permit().wrote(before.uid());
            gone(key, before);
        }
        return after;
    }

    /** @return false if that object was gone already */
    boolean delete(Key key, @Nullable String uid) {
        String failed = "Cannot delete " + describe(key);
        Stored believed = store == null ? null : store.get(key);
        ObjectNode options = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "DeleteOptions")
                .put("propagationPolicy", "Background");
        if (uid != null) {
            options.putObject("preconditions").put("uid", uid);
            believed = believed != null && believed.hasUid(uid) ? believed : null;
        }
        if (session.dryRun()) {
            options.putArray("dryRun").add("All");
        }
        Reply reply = write("DELETE", address(key) + (session.dryRun() ? "?dryRun=All" : ""), key, options, failed);
        if (reply.lacks(key.name())
                || (reply.status() == 409 && uid != null && reply.message().contains("UID"))) {
            gone(key, believed);
            return false;
        }
        // The answer is the object if finalizers keep it, and else the object or a Status.
        Stored answer = scan(reply, failed, key);
        if (answer.deleting() && !unheld(answer.tree())) {
            wrote(answer);
        } else if (believed != null && !session.dryRun()) {
            session.permit().wrote(believed.uid());
            gone(key, believed);
        }
        return true;
    }

    /** Whether nothing keeps a deleted object in existence. */
    private static boolean unheld(JsonNode object) {
        return object.at("/metadata/finalizers").isEmpty()
                && object.at("/spec/finalizers").isEmpty()
                && object.at("/metadata/deletionGracePeriodSeconds").asLong(0) == 0;
    }

    private Reply write(String method, String to, Key key, JsonNode body, String failed) {
        byte[] bytes = Json.bytes(body);
        try {
            Reply reply = clients.limited(
                    cluster, workspace, () -> clients.server.send(method, to, bytes, () -> requirePermit(failed)));
            if (reply.status() >= 500 && store != null) {
                store.markStale(key);
            }
            return reply;
        } catch (IOException e) {
            if (store != null) {
                store.markStale(key);
            }
            throw unknown(failed, e);
        }
    }

    private void requirePermit(String failed) {
        String refusal = session.permit().refusal();
        if (!refusal.isEmpty()) {
            throw new ApiException.Fenced(failed + ": " + refusal);
        }
    }

    private Stored wrote(Stored object) {
        if (!session.dryRun()) {
            session.permit().wrote(object.stamp());
            if (store != null) {
                store.confirm(object);
            }
        }
        return object;
    }

    private void gone(Key key, @Nullable Stored believed) {
        if (store != null && believed != null) {
            store.confirmGone(believed);
        } else if (store != null && store.get(key) == null) {
            store.confirmAbsent(key);
        }
    }

    private Stored scan(Reply reply, String failed, Key key) {
        if (!reply.ok()) {
            throw failure(reply, failed, key.name());
        }
        try {
            return Scanner.scan(reply.body(), cluster);
        } catch (IllegalArgumentException e) {
            throw unknown(failed, e);
        }
    }

    private ApiException failure(Reply reply, String failed, String name) {
        if (reply.status() == 404 && (name.isEmpty() || !reply.lacks(name))) {
            return new ApiException.Unavailable(failed + ": the server does not serve " + resource
                    + " there. Check that the export has or claims the kind, and run `hotloop install`.");
        }
        String group = resource.group();
        boolean builtIn = !group.contains(".") || group.endsWith(".k8s.io");
        // Quotas and admission refuse with 403 too, in other words.
        if (reply.status() == 403 && builtIn && reply.message().contains(" cannot ")) {
            return new ApiException.Forbidden(failed + ": " + reply.message() + ". Check that @Claim("
                    + (group.isEmpty() ? "" : "group = \"" + group + "\", ") + "resource = \"" + resource.plural()
                    + "\") stands beside @ApiKind, and run `hotloop install` and `hotloop bind`.");
        }
        ApiException failure = reply.failure(failed);
        if (failure instanceof ApiException.Invalid
                && resource.plural().equals("secrets")
                && resource.group().isEmpty()) {
            // The server's message can quote the content.
            List<String> fields = reply.json()
                    .at("/details/causes")
                    .valueStream()
                    .map(cause -> cause.path("field").asString(""))
                    .toList();
            return new ApiException.Invalid(
                    failed + ": the server refuses it (HTTP " + reply.status() + "). Check its fields " + fields + ".");
        }
        return failure;
    }

    private static ApiException unknown(String failed, Exception cause) {
        return new ApiException.Unavailable(failed + ": " + cause.getMessage(), Duration.ZERO, cause);
    }

    private Store syncedStore() {
        if (store == null || !store.synced()) {
            throw new ApiException.Unavailable("The " + resource + " of " + workspace + " have not been listed yet.");
        }
        return store;
    }

    private String address(Key key) {
        return url + resource.path(key.namespace()) + "/" + Listing.escape(key.name());
    }

    /** Strict, because a field that the server drops would be missed and sent again. */
    private String options() {
        return "?fieldValidation=Strict&fieldManager=" + Listing.escape(session.fieldManager())
                + (session.dryRun() ? "&dryRun=All" : "");
    }
}
