package dev.hotloop.runtime.internal.cache;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The states that the server has returned to this host and that the watch has not reported yet. Guarded by its store. */
final class Overlay {
    enum State {
        PRESENT,
        DELETED,
        /** It exists, but has left the store's selector. */
        OUTSIDE
    }

    /** @param listsBegun the store's count when this was noted */
    record Entry(Stored object, State state, long listsBegun) {
        boolean removed() {
            return state != State.PRESENT;
        }
    }

    private final Map<String, Map<Key, Entry>> byCluster = new HashMap<>();
    private final BiConsumer<@Nullable Stored, @Nullable Stored> replaced;

    /** @param replaced hears each state that is let go, and the one that takes its place */
    Overlay(BiConsumer<@Nullable Stored, @Nullable Stored> replaced) {
        this.replaced = replaced;
    }

    @Nullable
    Entry get(Key key) {
        return byCluster.isEmpty() ? null : in(key.cluster()).get(key);
    }

    Map<Key, Entry> in(String cluster) {
        return byCluster.getOrDefault(cluster, Map.of());
    }

    List<Entry> all() {
        return byCluster.values().stream()
                .map(Map::values)
                .flatMap(Collection::stream)
                .toList();
    }

    void put(Entry entry) {
        Key key = entry.object.key();
        Entry before = byCluster
                .computeIfAbsent(key.cluster(), cluster -> new HashMap<>())
                .put(key, entry);
        replaced.accept(before == null ? null : before.object, entry.object);
    }

    void remove(Key key) {
        Map<Key, Entry> entries = byCluster.get(key.cluster());
        Entry removed = entries == null ? null : entries.remove(key);
        if (entries != null && removed != null) {
            replaced.accept(removed.object, null);
            if (entries.isEmpty()) {
                byCluster.remove(key.cluster());
            }
        }
    }

    void forget(String cluster) {
        List.copyOf(in(cluster).keySet()).forEach(this::remove);
    }
}
