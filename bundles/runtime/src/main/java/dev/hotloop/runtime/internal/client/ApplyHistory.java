package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.merge.Applied;
import dev.hotloop.runtime.internal.merge.FieldManager;
import dev.hotloop.runtime.internal.support.Recent;
import dev.hotloop.runtime.internal.support.Sha256;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * What this host has learned from its recent applies. Without it, as after a restart, an apply takes the server's
 * defaults for fields that it once set, and sends one patch that changes nothing. Thread-safe.
 */
final class ApplyHistory {
    private static final int OBJECTS = 100_000;
    private static final int SHAPES = 1000;

    record Id(long uid, FieldManager manager) {}

    private final Recent<Long, Map<FieldManager, Applied>> last = new Recent<>(() -> OBJECTS);
    /** Most objects of a kind are applied with the same fields, so equal values are held once. */
    private final Recent<Map<FieldManager, Applied>, Map<FieldManager, Applied>> shapes = new Recent<>(() -> SHAPES);

    /** The values, where the server stored something other than it was sent, such as 1 for 1000m, or a default. */
    final Outcomes altered = new Outcomes();
    /** The entries that the server booked when asked to, so that those which it corrects are not sent for ever. */
    final Outcomes booked = new Outcomes();

    /** The last apply of each manager to the object. */
    Map<FieldManager, Applied> of(long uid) {
        return Objects.requireNonNullElse(last.get(uid), Map.of());
    }

    /** The change may run more than once, if several managers apply to the object together. */
    void update(long uid, UnaryOperator<Map<FieldManager, Applied>> change) {
        while (true) {
            Map<FieldManager, Applied> before = of(uid);
            Map<FieldManager, Applied> after = change.apply(before);
            if (after.equals(before) || replace(uid, before, after)) {
                return;
            }
        }
    }

    private synchronized boolean replace(
            long uid, Map<FieldManager, Applied> before, Map<FieldManager, Applied> after) {
        if (!of(uid).equals(before)) {
            return false;
        }
        Map<FieldManager, Applied> shared = Objects.requireNonNullElse(shapes.get(after), after);
        shapes.put(shared, shared);
        last.put(uid, shared);
        return true;
    }

    void forget(long uid) {
        last.remove(uid);
    }

    /** What the server made of each manager's last document, as a digest of the two. */
    static final class Outcomes {
        private final Recent<Id, byte[]> digests = new Recent<>(() -> OBJECTS);

        void note(Id id, JsonNode desired, JsonNode outcome) {
            digests.put(id, digest(desired, outcome));
        }

        /** Whether {@code current} is what the server made of this very document before. */
        boolean explains(Id id, JsonNode desired, JsonNode current) {
            byte[] known = digests.get(id);
            return known != null && Arrays.equals(known, digest(desired, current));
        }
    }

    private static byte[] digest(JsonNode desired, JsonNode stored) {
        MessageDigest sha = Sha256.newDigest();
        sha.update(Json.bytes(desired));
        return sha.digest(Json.bytes(stored));
    }
}
