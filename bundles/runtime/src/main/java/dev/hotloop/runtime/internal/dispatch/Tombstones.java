package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The deleted and unbound objects for which {@code gone} has not run yet. Guarded by the scheduler's lock. */
final class Tombstones {
    /** @param path kept here, since the workspace may have unbound */
    record Tombstone(ApiResource resource, Stored last, String path, Gone.Reason reason) {}

    private final Map<String, Map<Key, Deque<Tombstone>>> byCluster = new HashMap<>();
    private final Map<String, String> paths = new HashMap<>();

    void add(Tombstone tombstone) {
        Key key = tombstone.last.key();
        paths.put(key.cluster(), tombstone.path);
        byCluster
                .computeIfAbsent(key.cluster(), cluster -> new HashMap<>())
                .computeIfAbsent(key, same -> new ArrayDeque<>(1))
                .add(tombstone);
    }

    /** The oldest of that key. */
    @Nullable
    Tombstone first(Key key) {
        Deque<Tombstone> all = byCluster.getOrDefault(key.cluster(), Map.of()).get(key);
        return all == null ? null : all.peek();
    }

    void remove(Tombstone tombstone) {
        Key key = tombstone.last.key();
        Map<Key, Deque<Tombstone>> inCluster = byCluster.get(key.cluster());
        Deque<Tombstone> all = inCluster == null ? null : inCluster.get(key);
        if (inCluster != null && all != null && all.remove(tombstone) && all.isEmpty()) {
            inCluster.remove(key);
            if (inCluster.isEmpty()) {
                forget(key.cluster());
            }
        }
    }

    /** Null if the cluster has none. */
    @Nullable
    String pathOf(String cluster) {
        return paths.get(cluster);
    }

    void forget(String cluster) {
        byCluster.remove(cluster);
        paths.remove(cluster);
    }
}
