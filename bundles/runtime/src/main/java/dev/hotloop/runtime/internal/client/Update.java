package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.merge.Edit;
import dev.hotloop.runtime.internal.merge.Patch;
import dev.hotloop.runtime.internal.merge.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Changes one part of one object by reading it, working out the new state, and sending the difference under the
 * resourceVersion that was read. The first attempt starts from the cache if it may; whatever goes wrong there is checked
 * on the server.
 *
 * @param uid if set, only that very object will do
 */
record Update(
        Remote remote, Kind<?> kind, Key key, @Nullable String uid, Part part) {
    private static final int ATTEMPTS = 8;

    /** The server has refused a write, perhaps only because the object is no longer as it was read. */
    private static final class Outdated extends RuntimeException {
        /** What to throw if the object turns out to be as it was read. */
        private final @Nullable ApiException refusal;

        Outdated(@Nullable ApiException refusal) {
            super(null, null, false, false);
            this.refusal = refusal;
        }
    }

    <T> Stored edit(String manager, Kind<T> typed, UnaryOperator<T> change) {
        return attempt(current -> {
            Stored meant = meant(current);
            T view = meant.decode(typed);
            JsonNode before = viewed(typed, view);
            JsonNode after = viewed(typed, change.apply(view));
            if (Json.same(before, after)) {
                return meant;
            }
            ObjectNode object = meant.tree();
            Schema schema = schema(after);
            ObjectNode changed = part.into(object, Edit.carryOver(schema, part.of(object), before, after));
            Confinement confinement = remote.confinement();
            changed = confinement == null ? changed : confinement.keepMarks(object, changed);
            if (Json.same(changed, object)) {
                return meant;
            }
            return patch(meant, changed, manager, new Patch(object).change(schema, object, changed));
        });
    }

    /** This part of the object, in one spelling for each meaning, so that another spelling is no change. */
    private <T> JsonNode viewed(Kind<T> typed, T object) {
        ObjectNode json = typed.encode(object);
        for (JsonNode owner : json.at("/metadata/ownerReferences")) {
            // Owner leaves out a flag that is false, while other clients write it.
            ((ObjectNode) owner).removeIf(flag -> flag.isBoolean() && !flag.asBoolean());
        }
        Name.encodeStringData(kind, json);
        return part.of(json);
    }

    /** @param document what is about to be written, since a field that the known schema lacks calls for a newer one */
    Schema schema(JsonNode document) {
        return remote.clients().schemas.of(remote, remote.session().exportOf(kind), document);
    }

    /** Gives the step the object, or null if there is none, until the step ends without an outdated write. */
    <R extends @Nullable Stored> R attempt(Function<@Nullable Stored, R> step) {
        Stored basis = null;
        ApiException refusal = null;
        if (remote.trusts(key)) {
            basis = remote.get(key);
            try {
                return step.apply(basis);
            } catch (Outdated e) {
                refusal = e.refusal;
            } catch (ApiException.NotFound | ApiException.Conflict | ApiException.Exists e) {
                // The cache may be behind, so the server has the last word.
            }
        }
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Stored current = remote.fetch(key);
            if (refusal != null && basis != null && current != null && isSameState(basis, current)) {
                throw refusal;
            }
            basis = current;
            try {
                return step.apply(current);
            } catch (Outdated e) {
                refusal = e.refusal;
                if (current == null && attempt > 2) {
                    throw new ApiException.Exists(
                            remote.describe(key) + " exists, but is hidden from this export. Check the"
                                    + " selector of the workspace's claim, or use another name.");
                }
            }
        }
        throw new ApiException.Conflict(
                remote.describe(key) + " kept changing during " + ATTEMPTS + " attempts to write it.", List.of());
    }

    /** Within {@link #attempt}. */
    Stored create(String manager, ObjectNode document) {
        remote.session().require("create", kind);
        try {
            return remote.session().writer().create(remote, key, manager, document);
        } catch (ApiException.Conflict | ApiException.Exists e) {
            throw new Outdated(null);
        }
    }

    /**
     * Within {@link #attempt}.
     *
     * @param changed the object as the patch leaves it
     */
    Stored patch(Stored before, JsonNode changed, String manager, Patch patch) {
        remote.session().require("patch", kind);
        Writer writer = remote.session().writer();
        try {
            Stored after = writer.patch(remote, before, part, manager, patch, changed);
            if (before.deleting() && !Writer.isHeld(changed)) {
                writer.released(remote, before);
            }
            return after;
        } catch (ApiException.Conflict | ApiException.NotFound e) {
            throw new Outdated(null);
        } catch (ApiException.Invalid e) {
            // The server runs a patch before it compares resource versions, and a path that has gone gives 422.
            throw new Outdated(e);
        }
    }

    /** The main resource of the same object. */
    Update main() {
        return new Update(remote, kind, key, uid, Part.MAIN);
    }

    /** @throws ApiException.NotFound unless that is the object that the caller means */
    Stored meant(@Nullable Stored current) {
        if (current == null) {
            throw new ApiException.NotFound(remote.describe(key) + " does not exist.");
        }
        if (uid != null && !current.hasUid(uid)) {
            throw new ApiException.NotFound(remote.describe(key) + " has been replaced by another of the same name.");
        }
        return current;
    }

    /** While a schema changes, one resource version can have two contents. */
    private static boolean isSameState(Stored one, Stored other) {
        List<String> absentFromLists = List.of("apiVersion", "kind");
        return Json.same(one.tree().without(absentFromLists), other.tree().without(absentFromLists));
    }
}
