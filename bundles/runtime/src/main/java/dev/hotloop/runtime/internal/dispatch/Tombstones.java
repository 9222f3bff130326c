package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The deleted and unbound objects for which {@code gone} has not run yet, within the bounds that {@link Gone} states for
 * each workspace. Guarded by the scheduler's lock.
 */
final class Tombstones {
    static final long MOST_BYTES = 8L << 20;
    static final int MOST = 10_000;
    /** An object of up to this many bytes is never trimmed. */
    private static final int SMALL = 2048;

    /** @param path kept here, since the workspace may have unbound */
    record Tombstone(ApiResource resource, Stored last, String path, Gone.Reason reason) {
        /** With only as much of its metadata as is small. */
        Tombstone trimmed() {
            ObjectNode object;
            try {
                object = last.tree().retain("apiVersion", "kind", "metadata");
            } catch (ApiException unreadable) {
                return this;
            }
            ObjectNode metadata = object.withObjectProperty("metadata");
            if (Json.bytes(object).length > SMALL) {
                metadata.remove("annotations");
            }
            if (Json.bytes(object).length > SMALL) {
                metadata.retain("name", "namespace", "uid", "resourceVersion", "generation", "deletionTimestamp");
            }
            return new Tombstone(
                    resource, Scanner.scan(Json.bytes(object), last.key().cluster()), path, reason);
        }
    }

    private static final class InCluster {
        final Map<Key, Deque<Tombstone>> byKey = new HashMap<>();
        String path = "";
        int count;
        long bytes;
        boolean failing;
    }

    private final Map<String, InCluster> byCluster = new HashMap<>();

    /** Whether it may be kept whole. */
    boolean hasRoomFor(Tombstone tombstone) {
        InCluster kept = byCluster.get(tombstone.last.key().cluster());
        return kept == null || tombstone.last.size() <= SMALL || kept.bytes + tombstone.last.weight() <= MOST_BYTES;
    }

    boolean isFull(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept != null && kept.count >= MOST;
    }

    /** Whether the last call of {@code gone} in that cluster failed. */
    boolean isFailing(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept != null && kept.failing;
    }

    void failed(String cluster) {
        InCluster kept = byCluster.get(cluster);
        if (kept != null) {
            kept.failing = true;
        }
    }

    void add(Tombstone tombstone) {
        Key key = tombstone.last.key();
        InCluster kept = byCluster.computeIfAbsent(key.cluster(), cluster -> new InCluster());
        kept.path = tombstone.path;
        kept.count++;
        kept.bytes += tombstone.last.weight();
        kept.byKey.computeIfAbsent(key, same -> new ArrayDeque<>(1)).add(tombstone);
    }

    /** The oldest of that key. */
    @Nullable
    Tombstone first(Key key) {
        InCluster kept = byCluster.get(key.cluster());
        Deque<Tombstone> all = kept == null ? null : kept.byKey.get(key);
        return all == null ? null : all.peek();
    }

    void remove(Tombstone tombstone) {
        Key key = tombstone.last.key();
        InCluster kept = byCluster.get(key.cluster());
        Deque<Tombstone> all = kept == null ? null : kept.byKey.get(key);
        if (kept == null || all == null || !all.remove(tombstone)) {
            return;
        }
        kept.failing = false;
        kept.bytes -= tombstone.last.weight();
        if (all.isEmpty()) {
            kept.byKey.remove(key);
        }
        if (--kept.count == 0) {
            forget(key.cluster());
        }
    }

    /** Null if the cluster has none. */
    @Nullable
    String pathOf(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept == null ? null : kept.path;
    }

    void forget(String cluster) {
        byCluster.remove(cluster);
    }
}
