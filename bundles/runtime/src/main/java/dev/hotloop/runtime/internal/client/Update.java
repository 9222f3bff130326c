package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Changes one part of one object by reading it, working out the new state and writing that under the resourceVersion
 * that was read. The first attempt starts from the cache if it may; whatever goes wrong there is checked on the server.
 *
 * @param uid if set, only that very object will do
 */
record Update(Remote remote, Key key, @Nullable String uid, Part part) {
    private static final int ATTEMPTS = 8;

    /**
     * @param document the whole object as it would be created
     * @param controller if set, an existing object must be controlled by the owner with that UID
     */
    Stored apply(ObjectNode document, boolean force, @Nullable String controller) {
        ObjectNode desired = part.of(document);
        return attempt(current -> {
            if (current == null && uid == null && part == Part.MAIN) {
                return noted(desired, desired, sending(() -> remote.create(key, document)));
            }
            Stored meant = meant(current);
            ObjectNode object = meant.tree();
            if (controller != null) {
                requireControlled(object, controller);
            }
            ObjectNode present = part.of(object);
            Merge merge = new Merge(
                    present,
                    desired,
                    Ownership.of(meant.owners().entries(), remote.session().fieldManager()));
            if (Json.same(merge.result(), present)
                    || remote.clients().residues.explains(write(meant), desired, present)) {
                return meant;
            }
            if (!force && !merge.contested().isEmpty()) {
                throw conflict(merge);
            }
            return noted(desired, merge.result(), put(meant, object, merge.result()));
        });
    }

    <T> Stored edit(Kind<T> kind, UnaryOperator<T> change) {
        return attempt(current -> {
            Stored meant = meant(current);
            T view = meant.decode(kind);
            JsonNode before = part.of(kind.encode(view));
            JsonNode after = part.of(kind.encode(change.apply(view)));
            ObjectNode object = meant.tree();
            JsonNode present = part.of(object);
            JsonNode changed = Edit.carryOver(present, before, after);
            return Json.same(changed, present) ? meant : put(meant, object, changed);
        });
    }

    /** The server has refused a write because the object is no longer as it was read. */
    private static final class Outdated extends RuntimeException {
        Outdated() {
            super(null, null, false, false);
        }
    }

    private Stored attempt(Function<@Nullable Stored, Stored> step) {
        if (remote.trusts(key)) {
            try {
                return step.apply(remote.get(key));
            } catch (Outdated | ApiException.NotFound | ApiException.Conflict | ApiException.Exists e) {
                // The cache may be behind, so the server has the last word.
            }
        }
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Stored current = remote.fetch(key);
            try {
                return step.apply(current);
            } catch (Outdated e) {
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

    private Stored put(Stored meant, ObjectNode object, JsonNode changed) {
        ObjectNode document = part.into(object, changed);
        // The items of a built-in kind's list come without these two.
        String group = remote.resource().group();
        document.put(
                "apiVersion",
                (group.isEmpty() ? "" : group + "/") + remote.resource().version());
        document.put("kind", remote.resource().kind());
        try {
            return sending(() -> remote.update(meant, part, document));
        } catch (ApiException.NotFound e) {
            throw new Outdated();
        }
    }

    private static Stored sending(Supplier<Stored> write) {
        try {
            return write.get();
        } catch (ApiException.Conflict | ApiException.Exists e) {
            throw new Outdated();
        }
    }

    private Stored noted(JsonNode desired, JsonNode sent, Stored stored) {
        JsonNode kept = part.of(stored.tree());
        if (!remote.session().dryRun() && !Json.same(kept, sent)) {
            remote.clients().residues.note(write(stored), desired, kept);
        }
        return stored;
    }

    private Residues.Write write(Stored object) {
        return new Residues.Write(object.uid(), remote.session().fieldManager(), part);
    }

    private Stored meant(@Nullable Stored current) {
        if (current == null) {
            throw new ApiException.NotFound(remote.describe(key) + " does not exist.");
        }
        if (uid != null && !current.hasUid(uid)) {
            throw new ApiException.NotFound(remote.describe(key) + " has been replaced by another of the same name.");
        }
        return current;
    }

    private void requireControlled(JsonNode object, String controller) {
        boolean controlled = object.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> owner.path("controller").asBoolean(false)
                        && owner.path("uid").asString("").equals(controller));
        if (!controlled) {
            throw new ApiException.Exists(remote.describe(key)
                    + " exists and is not controlled by this owner. Delete it, or use another name.");
        }
    }

    private ApiException conflict(Merge merge) {
        String fields = merge.contested().entrySet().stream()
                .map(field -> field.getKey() + " belongs to " + field.getValue())
                .collect(Collectors.joining(", "));
        return new ApiException.Conflict(
                "Cannot apply " + remote.describe(key) + ": " + fields + ". Leave that out, or use forceApply.",
                List.copyOf(merge.contested().keySet()));
    }
}
