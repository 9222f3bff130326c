package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Patches as kcp's virtual workspace does: the patch is merged, here by a dry run, and the result is stored by an
 * update. So changed fields are booked to an Update entry, and what a later apply omits stays.
 */
record VirtualPatch(Storage storage, Dispatch dispatch) {
    private static final int ATTEMPTS = 5;

    /** {@code mayCreate} refuses if the caller may not create the object. */
    Reply send(Caller caller, Target target, Request request, Runnable mayCreate) {
        Request patch = request.withHeader("accept", "");
        List<JsonPointer> nulls = new ArrayList<>();
        if (!request.body().is("json-patch") && Json.parse(request.body()) instanceof ObjectNode document) {
            requireSameObject(target, document);
            if (request.body().is("apply-patch")) {
                takeNulls(document, JsonPointer.empty(), nulls);
                patch = patch.withBody(Json.body(request.body().contentType(), document));
            }
        }
        for (int attempt = 1; ; attempt++) {
            Reply merged = storage.send(target, patch.withParameter("dryRun", "All"));
            if (merged.status() == 404
                    && request.body().is("apply-patch")
                    && !target.subresource().isEmpty()) {
                throw Refusal.notAllowed("create is not supported on the status of "
                        + target.resource().id());
            }
            if (!merged.ok()) {
                return merged;
            }
            JsonNode result = Json.parse(merged.body());
            nulls.forEach(pointer -> remove(result, pointer));
            Request write = patch.withParameter("force", "").withBody(Json.body(result));
            Reply stored;
            if (merged.status() == 201) {
                mayCreate.run();
                stored = dispatch.write(caller, target.named(""), write.withMethod("POST"));
            } else {
                stored = dispatch.write(caller, target, write.withMethod("PUT"));
            }
            if (stored.status() != 409 || attempt == ATTEMPTS) {
                return stored.ok() ? stored.withStatus(200) : stored;
            }
        }
    }

    /** The real server would answer a wrong UID with 422, and on {@code status} would ignore it. */
    private void requireSameObject(Target target, JsonNode patch) {
        String uid = Meta.uid(patch);
        if (!uid.isEmpty()) {
            storage.find(target.part(""))
                    .map(Meta::uid)
                    .filter(live -> !live.equals(uid))
                    .ifPresent(live -> {
                        throw Refusal.conflict(
                                "Precondition failed: UID in precondition: " + uid + ", UID in object meta: " + live);
                    });
        }
    }

    /** An apply removes a field outside {@code metadata} that it sets to null, where the real server would refuse it. */
    private static void takeNulls(ObjectNode node, JsonPointer at, List<JsonPointer> found) {
        for (String field : List.copyOf(node.propertyNames())) {
            if (node.path(field).isNull()) {
                node.remove(field);
                found.add(at.appendProperty(field));
            } else if (node.path(field) instanceof ObjectNode child && !(at.matches() && field.equals("metadata"))) {
                takeNulls(child, at.appendProperty(field), found);
            }
        }
    }

    private static void remove(JsonNode document, JsonPointer pointer) {
        if (document.at(pointer.head()) instanceof ObjectNode parent) {
            parent.remove(pointer.last().getMatchingProperty());
        }
    }
}
