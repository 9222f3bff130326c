package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.merge.Patch;
import dev.hotloop.runtime.internal.transport.Reply;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The gate through which every write of a controller passes. Each method is one request. It asks the permit just before
 * sending, and tells the cache the outcome. If the permit has a {@link Recording}, the write goes there instead.
 *
 * @param dryRun whether the server only checks the writes
 */
record Writer(Permit permit, boolean dryRun) {

    /** @param key its name is empty if the server is to choose one */
    Stored create(Remote remote, Key key, String manager, ObjectNode document) {
        Recording recording = permit.recording();
        if (recording != null) {
            return recording.create(remote, key, manager, document, !dryRun);
        }
        String failed = "Cannot create " + remote.describe(key);
        String url = remote.url() + remote.resource().path(key.namespace()) + options(manager);
        Reply reply = send(remote, "POST", url, key, document, failed);
        if (!key.namespace().isEmpty() && reply.lacks(key.namespace())) {
            throw reply.failure(failed);
        }
        return wrote(remote, remote.scan(reply, failed, key));
    }

    /** @param changed the object as the patch leaves it */
    Stored patch(Remote remote, Stored before, Part part, String manager, Patch patch, JsonNode changed) {
        Recording recording = permit.recording();
        if (recording != null) {
            return recording.update(remote, before, part, changed, !dryRun);
        }
        Key key = before.key();
        String failed = "Cannot update " + (part == Part.STATUS ? "the status of " : "") + remote.describe(key);
        String url = remote.address(key) + (part == Part.MAIN ? "" : "/" + part.subresource) + options(manager);
        Reply reply = send(remote, "PATCH", url, key, patch.operations(), failed);
        return wrote(remote, remote.scan(reply, failed, key));
    }

    /** Notes that a write has removed the last thing that kept a deleted object in existence. */
    void released(Remote remote, Stored object) {
        if (dryRun) {
            return;
        }
        Recording recording = permit.recording();
        if (recording != null) {
            recording.released(remote, object.key());
        } else {
            permit.wrote(object.uid());
            remote.gone(object.key(), object);
        }
    }

    /**
     * @param asked further {@code DeleteOptions}
     * @return false if that object was gone already
     */
    boolean delete(Remote remote, Key key, @Nullable String uid, ObjectNode asked) {
        Recording recording = permit.recording();
        if (recording != null) {
            return recording.delete(remote, key, uid, !dryRun);
        }
        String failed = "Cannot delete " + remote.describe(key);
        Store store = remote.store();
        Stored believed = store == null ? null : store.getInAnyView(key);
        ObjectNode options = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "DeleteOptions")
                .put("propagationPolicy", "Background")
                .setAll(asked.deepCopy());
        if (uid != null) {
            options.withObjectProperty("preconditions").putIfAbsent("uid", Json.tree(uid));
            believed = believed != null && believed.hasUid(uid) ? believed : null;
        }
        if (dryRun) {
            options.putArray("dryRun").add("All");
        } else {
            permit.beforeDelete(remote.describe(key), () -> {
                Stored live = remote.fetch(key);
                return live != null && !live.deleting() && (uid == null || live.hasUid(uid));
            });
        }
        Reply reply = send(remote, "DELETE", remote.address(key) + (dryRun ? "?dryRun=All" : ""), key, options, failed);
        if (reply.lacks(key.name())
                || (reply.status() == 409 && uid != null && reply.message().contains("UID"))) {
            remote.gone(key, believed);
            return false;
        }
        // The answer is the object if finalizers keep it, and else the object or a Status.
        Stored answer = remote.scan(reply, failed, key);
        if (answer.deleting() && isHeld(answer.tree())) {
            wrote(remote, answer);
        } else if (believed != null) {
            released(remote, believed);
        }
        return true;
    }

    /** The cache cannot tell what such a request has changed, so the object's next write starts from the server. */
    Reply send(Remote remote, Key key, RawRequest request, String failed) {
        Recording recording = permit.recording();
        if (recording != null) {
            throw recording.refuse(
                    failed + " in a plan: only the server knows its effect. Skip it if request.planning() is true.");
        }
        if (request.deletes() && !dryRun) {
            permit.beforeDelete(remote.describe(key), () -> remote.fetch(key) != null);
        }
        String url = request.url(remote, key) + (dryRun ? "&dryRun=All" : "");
        Reply reply = send(remote, request.method(), url, key, request.body(), failed);
        mayHaveLanded(remote, key);
        return reply;
    }

    /** Whether something would keep the object in existence once it is deleted. */
    static boolean isHeld(JsonNode object) {
        return !object.at("/metadata/finalizers").isEmpty()
                || !object.at("/spec/finalizers").isEmpty()
                || object.at("/metadata/deletionGracePeriodSeconds").asLong(0) != 0;
    }

    private Reply send(Remote remote, String method, String url, Key key, Object body, String failed) {
        try {
            Reply reply = remote.send(method, url, Json.bytes(body), () -> requirePermit(failed));
            if (reply.status() >= 500) {
                mayHaveLanded(remote, key);
            }
            return reply;
        } catch (IOException e) {
            mayHaveLanded(remote, key);
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    private static void mayHaveLanded(Remote remote, Key key) {
        Store store = remote.store();
        if (store != null && !key.name().isEmpty()) {
            store.markStale(key);
        }
    }

    private void requirePermit(String failed) {
        String refusal = permit.refusal();
        if (!refusal.isEmpty()) {
            throw new ApiException.Fenced(failed + ": " + refusal);
        }
    }

    private Stored wrote(Remote remote, Stored object) {
        if (!dryRun) {
            permit.wrote(object.stamp());
            Store store = remote.store();
            if (store != null) {
                store.confirm(object);
            }
        }
        return object;
    }

    /** Strict, because a field that the server drops would be missed and sent again. */
    private String options(String manager) {
        return "?fieldValidation=Strict&fieldManager=" + Listing.escape(manager) + (dryRun ? "&dryRun=All" : "");
    }
}
