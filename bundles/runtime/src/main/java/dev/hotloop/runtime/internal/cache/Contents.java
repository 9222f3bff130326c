package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The states that one store holds: those that its watch has seen, and the {@link Overlay} above them. It keeps the
 * indexes and the budget in step with both, and decides nothing. Guarded by the store's lock, but for {@link #size} and
 * {@link #budget}.
 */
final class Contents {
    final Overlay overlay = new Overlay(this::overlaid);

    private final Map<String, Map<Key, Stored>> seen = new HashMap<>();
    private final Indexes indexes = new Indexes();
    private volatile Budget budget;
    private volatile int size;

    Contents(Budget budget) {
        this.budget = budget;
    }

    Budget budget() {
        return budget;
    }

    /** How many objects the watch has seen. */
    int size() {
        return size;
    }

    /** Counts against no budget from now on. */
    void release() {
        allSeen().forEach(object -> budget.cached(object, null));
        overlay.all().forEach(entry -> budget.buffered(entry.object(), null));
        budget = Budget.NONE;
    }

    @Nullable
    Stored seen(Key key) {
        return seen.getOrDefault(key.cluster(), Map.of()).get(key);
    }

    /** A list that the caller may change. */
    List<Stored> seenIn(String cluster) {
        return new ArrayList<>(seen.getOrDefault(cluster, Map.of()).values());
    }

    List<Stored> allSeen() {
        return seen.values().stream()
                .flatMap(objects -> objects.values().stream())
                .toList();
    }

    /** Both what the watch has seen and what overlays it. */
    List<Stored> held(String cluster) {
        List<Stored> held = seenIn(cluster);
        overlay.in(cluster).values().forEach(entry -> held.add(entry.object()));
        return held;
    }

    @Nullable
    Stored get(Key key) {
        Overlay.Entry mine = overlay.get(key);
        if (mine == null) {
            return seen(key);
        }
        return mine.removed() ? null : mine.object();
    }

    /** The objects of those keys that have one. */
    List<Stored> get(Set<Key> keys) {
        List<Stored> objects = new ArrayList<>(keys.size());
        for (Key key : keys) {
            Stored object = get(key);
            if (object != null) {
                objects.add(object);
            }
        }
        return objects;
    }

    List<Stored> list(String cluster) {
        Map<Key, Overlay.Entry> mine = overlay.in(cluster);
        List<Stored> all = seenIn(cluster);
        if (!mine.isEmpty()) {
            all.removeIf(object -> mine.containsKey(object.key()));
            mine.values().stream().filter(entry -> !entry.removed()).forEach(entry -> all.add(entry.object()));
        }
        return all;
    }

    List<Stored> list(String cluster, Selector selector) {
        if (selector.terms().isEmpty()) {
            return list(cluster);
        }
        Map<Key, Stored> objects = seen.get(cluster);
        Set<Key> keys =
                objects == null ? new HashSet<>() : indexes.metadata(cluster).candidates(selector, objects);
        keys.addAll(overlay.in(cluster).keySet());
        List<Stored> matches = get(keys);
        matches.removeIf(object -> !object.mayMatchMetadata(selector));
        return matches;
    }

    FunctionIndex index(Index<?> index, String cluster) {
        return indexes.function(index, cluster, () -> held(cluster));
    }

    void dropFunctionIndexes() {
        indexes.forgetFunctions();
    }

    /**
     * @param before what {@link #seen} gives for its key
     * @return the instance that is kept
     */
    Stored put(Stored object, @Nullable Stored before) {
        Key key = object.key();
        // To save memory, all states of an object share one Key, and all keys share their cluster and namespace
        // strings.
        Key held = before != null
                ? before.key()
                : new Key(key.cluster().intern(), key.namespace().intern(), key.name());
        Stored kept = object.at(held);
        seen.computeIfAbsent(held.cluster(), cluster -> new HashMap<>()).put(held, kept);
        account(held, before, kept);
        indexes.changed(held, true);
        if (before == null) {
            resize(1);
        }
        return kept;
    }

    /** For a key that the watch has seen. */
    void remove(Key key) {
        account(key, seen(key), null);
        indexes.changed(key, overlay.get(key) != null);
        Map<Key, Stored> objects = seen.get(key.cluster());
        if (objects != null && objects.remove(key) != null && objects.isEmpty()) {
            seen.remove(key.cluster());
            indexes.forget(key.cluster());
        }
        resize(-1);
    }

    /** Drops all of a cluster, and returns what the watch had seen there. */
    List<Stored> forget(String cluster) {
        List<Stored> objects = seenIn(cluster);
        resize(-objects.size());
        objects.forEach(object -> budget.cached(object, null));
        seen.remove(cluster);
        indexes.forget(cluster);
        overlay.forget(cluster);
        return objects;
    }

    /** See {@link Budget.Holder#shed}. */
    void shed(String cluster, Set<Stored> objects) {
        for (Stored object : objects) {
            Key key = object.key();
            Map<Key, Stored> cached = seen.get(cluster);
            if (cached != null && object.equals(cached.get(key))) {
                Stored identity = object.withoutContent();
                cached.put(key, identity);
                account(key, object, identity);
            }
            Overlay.Entry mine = overlay.get(key);
            if (mine != null && object.equals(mine.object())) {
                overlay.put(new Overlay.Entry(object.withoutContent(), mine.state(), mine.listsBegun()));
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written only under the store's lock.
    private void resize(int by) {
        size += by;
    }

    private void account(Key key, @Nullable Stored before, @Nullable Stored after) {
        budget.cached(before, after);
        indexes.replaced(key, before, after);
    }

    private void overlaid(@Nullable Stored before, @Nullable Stored after) {
        budget.buffered(before, after);
        Key key = Objects.requireNonNull(after != null ? after : before).key();
        indexes.changed(key, after != null || seen(key) != null);
    }
}
