package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Registration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind at one endpoint. What the watch has seen is overlaid with the results of this host's own
 * writes, until the watch catches up. Listeners hear only of what the watch has seen.
 *
 * <p>Thread-safe. Listeners run under the store's lock, so whoever reads a state knows that they have heard of it. They
 * must be quick, and no lock that they take may be held while calling a store.
 */
public final class Store {
    /** A write that the watch has not reported yet. If {@code removed}, it ended the object. */
    private record Written(Stored object, boolean removed) {}

    private final Map<String, Map<Key, Stored>> seen = new HashMap<>();
    private final Map<String, Map<Key, Written>> written = new HashMap<>();
    private final Set<Key> doubted = new HashSet<>();
    private final List<Consumer<Change>> listeners = new CopyOnWriteArrayList<>();
    private final Predicate<String> withdrawn;
    private long caughtUpTo;
    private long suspicions;
    private long suspicionsCleared;
    private int size;
    private volatile boolean synced;

    /** @param withdrawn tells the clusters whose late events are to be ignored */
    public Store(Predicate<String> withdrawn) {
        this.withdrawn = withdrawn;
    }

    /** Whether a list has arrived. Until then an empty answer means nothing. Takes no lock. */
    public boolean synced() {
        return synced;
    }

    public synchronized int size() {
        return size;
    }

    /** Tells the listener of every cached object, and then of every change. */
    public synchronized Registration subscribe(Consumer<Change> listener) {
        seen.values()
                .forEach(objects ->
                        objects.values().forEach(object -> listener.accept(new Change(Change.Type.KNOWN, object))));
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    public synchronized @Nullable Stored get(Key key) {
        Stored watched = seen(key);
        Written mine = written(key);
        if (mine == null) {
            return watched;
        }
        return mine.removed ? null : mine.object;
    }

    /** Like {@link #get}, but hides a successor until listeners have heard that its predecessor went. */
    public synchronized @Nullable Stored getAnnounced(Key key) {
        Stored watched = seen(key);
        Stored latest = get(key);
        return latest != null && watched != null && latest.uid() != watched.uid() ? null : latest;
    }

    /** In no order. */
    public synchronized List<Stored> list(String cluster) {
        Map<Key, Written> mine = written.getOrDefault(cluster, Map.of());
        List<Stored> all = new ArrayList<>(seen.getOrDefault(cluster, Map.of()).values());
        if (!mine.isEmpty()) {
            all.removeIf(object -> mine.containsKey(object.key()));
            mine.values().stream().filter(write -> !write.removed).forEach(write -> all.add(write.object));
        }
        return all;
    }

    /** Notes a state that the server has just returned, for a write or a read. */
    public synchronized void confirm(Stored object) {
        doubted.remove(object.key());
        Written mine = written(object.key());
        boolean superseded = mine != null
                && (mine.object.version() > object.version() || (mine.removed && mine.object.uid() == object.uid()));
        if (object.version() > caughtUpTo && !superseded) {
            overlay(new Written(object, false));
        }
    }

    /** Notes that the server has just said that this object is no more. */
    public synchronized void confirmGone(Stored object) {
        doubted.remove(object.key());
        Stored current = get(object.key());
        if (current != null && current.uid() == object.uid()) {
            overlay(new Written(current, true));
        }
    }

    /** Notes a write whose outcome is unknown: the cached state may be older than it. */
    public synchronized void markStale(Key key) {
        if (!withdrawn.test(key.cluster())) {
            doubted.add(key);
        }
    }

    /** Notes that the server has just said that no object has this key, as the cache believed. */
    public synchronized void confirmAbsent(Key key) {
        doubted.remove(key);
    }

    public synchronized boolean isStale(Key key) {
        return behind() || doubted.contains(key);
    }

    /** Puts every key in doubt, until a list that began after this call has been taken in. */
    synchronized void suspect() {
        suspicions++;
    }

    synchronized long suspicions() {
        return suspicions;
    }

    /** @param before what {@link #suspicions} was when the list began */
    synchronized void clear(long before) {
        suspicionsCleared = before;
    }

    /** Takes in an added or changed object from the watch. */
    public synchronized void put(Stored object) {
        caughtUpTo = object.version();
        take(object, Change.Type.CREATED);
        settle(object.key());
    }

    /** Takes in a deletion from the watch. */
    public synchronized void remove(Stored last) {
        caughtUpTo = last.version();
        if (seen(last.key()) != null) {
            drop(last);
        }
        settle(last.key());
    }

    /** Takes in a list, and reports how it differs from what was cached. */
    public synchronized void replace(Collection<Stored> objects, long version) {
        caughtUpTo = version;
        if (size > 0) {
            Set<Key> listed = new HashSet<>();
            objects.forEach(object -> listed.add(object.key()));
            all().stream().filter(object -> !listed.contains(object.key())).forEach(this::drop);
        }
        Change.Type arrival = synced ? Change.Type.CREATED : Change.Type.LISTED;
        synced = true;
        objects.forEach(object -> take(object, arrival));
        written.values().stream()
                .flatMap(writes -> writes.keySet().stream())
                .toList()
                .forEach(this::settle);
    }

    /** Reports all of a cluster's objects as deleted. */
    public synchronized void withdraw(String cluster) {
        List.copyOf(seen.getOrDefault(cluster, Map.of()).values()).forEach(this::drop);
        written.remove(cluster);
        doubted.removeIf(key -> key.cluster().equals(cluster));
    }

    /** What the watch has seen, in every cluster. */
    public synchronized List<Stored> all() {
        return seen.values().stream()
                .flatMap(objects -> objects.values().stream())
                .toList();
    }

    private boolean behind() {
        return suspicions != suspicionsCleared;
    }

    private void take(Stored object, Change.Type arrival) {
        Key key = object.key();
        if (withdrawn.test(key.cluster())) {
            return;
        }
        Stored before = seen(key);
        if (before != null && before.uid() != object.uid()) {
            drop(before);
            before = null;
        }
        if (before != null && before.version() == object.version() && object.version() != 0) {
            return;
        }
        // An object keeps one key for life, and all keys of a cluster share its name.
        Key held = before != null
                ? before.key()
                : new Key(key.cluster().intern(), key.namespace().intern(), key.name());
        Stored kept = object.at(held);
        seen.computeIfAbsent(held.cluster(), cluster -> new HashMap<>()).put(held, kept);
        if (before == null) {
            size++;
        }
        tell(new Change(before == null ? arrival : Change.Type.CHANGED, kept, before, behind()));
    }

    private void drop(Stored last) {
        removeFrom(seen, last.key());
        doubted.remove(last.key());
        size--;
        tell(new Change(Change.Type.DELETED, last));
    }

    /** Ends the overlay of a key if the watch has caught up with it. */
    private void settle(Key key) {
        Written mine = written(key);
        if (mine == null || mine.object.version() > caughtUpTo) {
            return;
        }
        Stored watched = seen(key);
        if (!mine.removed || watched == null || watched.uid() != mine.object.uid()) {
            removeFrom(written, key);
        }
    }

    private void overlay(Written write) {
        Key key = write.object.key();
        if (!withdrawn.test(key.cluster())) {
            written.computeIfAbsent(key.cluster(), cluster -> new HashMap<>()).put(key, write);
        }
    }

    private void tell(Change change) {
        for (Consumer<Change> listener : listeners) {
            listener.accept(change);
        }
    }

    private @Nullable Stored seen(Key key) {
        return seen.getOrDefault(key.cluster(), Map.of()).get(key);
    }

    private @Nullable Written written(Key key) {
        return written.isEmpty()
                ? null
                : written.getOrDefault(key.cluster(), Map.of()).get(key);
    }

    private static <V> void removeFrom(Map<String, Map<Key, V>> byCluster, Key key) {
        Map<Key, V> objects = byCluster.get(key.cluster());
        if (objects != null && objects.remove(key) != null && objects.isEmpty()) {
            byCluster.remove(key.cluster());
        }
    }
}
