package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The objects of one kind at one endpoint. What the watch has seen is overlaid with the results of this host's own
 * writes, until the watch catches up. Listeners hear only of what the watch has seen.
 *
 * <p>One cluster can be listed on its own while the watch goes on (a {@link CatchUp}). That list may be older or newer
 * than the watch's position. Where an event is newer than the list, the event stands. If the list is newer than the
 * position, the cluster's events up to the list's version are skipped when they come.
 *
 * <p>A list supersedes all that was noted before it began, whatever the versions say, because a server that is restored
 * from a backup uses versions again.
 *
 * <p>Past its {@link Budget} it holds objects by identity. Listeners still get the whole object of each watch event. Of
 * a cluster that the budget has evicted they hear nothing, until it has been readmitted and listed.
 *
 * <p>It holds what its {@link View} says. An object that leaves the view's selector is reported as deleted. What the
 * server returns for a read or write is noted in all stores of the kind, each according to its view.
 *
 * <p>Thread-safe. Listeners run under the store's lock, so whoever reads a state knows that they have heard of it. They
 * must be quick, and no lock that they take may be held while calling a store.
 */
public final class Store implements Budget.Holder {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private record ClusterList(long version, long listsBegun) {}

    private final Map<String, Map<Key, Stored>> seen = new HashMap<>();
    private final Indexes indexes = new Indexes();
    private final Overlay overlay = new Overlay(this::overlaid);
    private final Set<Key> staleKeys = new HashSet<>();
    private final Map<String, CatchUp> catchUps = new ConcurrentHashMap<>();
    private final Set<String> evicted = ConcurrentHashMap.newKeySet();
    private final List<CatchUp> unstarted = new ArrayList<>();
    private final Map<String, ClusterList> aheadOfWatch = new HashMap<>();
    private final List<Consumer<Change>> listeners = new CopyOnWriteArrayList<>();
    private final Predicate<String> ignored;
    private final Predicate<String> unserved;
    private final View view;
    private final Collection<Store> ofKind;
    private volatile Budget budget;
    private long position;
    private long listsBegun;
    /** The number of the list that ends {@link #isStale()}, or 0. */
    private volatile long staleUntilList;

    private int size;
    private volatile boolean synced;

    /** For the runtime's own objects, which are all kept whole. */
    public Store(Predicate<String> ignored) {
        this(ignored, cluster -> false, Budget.NONE);
    }

    public Store(Predicate<String> ignored, Predicate<String> unserved, Budget budget) {
        this(ignored, unserved, budget, View.WHOLE, new CopyOnWriteArrayList<>());
    }

    /**
     * @param ignored tells the clusters whose objects are neither cached nor reported
     * @param unserved tells those whose objects are not cached. Listeners still hear of their changes, each as a creation
     *     or a deletion, since a mapper may lead from there to a workspace that is served.
     * @param ofKind the stores of the same kind and endpoint, which this one joins. Must be thread-safe.
     */
    public Store(
            Predicate<String> ignored, Predicate<String> unserved, Budget budget, View view, Collection<Store> ofKind) {
        this.view = view;
        this.ofKind = ofKind;
        this.ignored = ignored;
        this.unserved = unserved;
        this.budget = budget;
        budget.register(this);
        ofKind.add(this);
    }

    public View view() {
        return view;
    }

    /** Gives its room back to the budget. It still answers. */
    public synchronized void release() {
        all().forEach(object -> budget.cached(object, null));
        overlay.all().forEach(entry -> budget.buffered(entry.object(), null));
        budget.unregister(this);
        ofKind.remove(this);
        budget = Budget.NONE;
    }

    /** Unless this holds, an empty answer for that cluster means nothing. Takes no lock. */
    public boolean caches(String cluster) {
        return !unserved.test(cluster) && !evicted.contains(cluster);
    }

    /** A live view of the clusters that the budget has evicted. Takes no lock. */
    public Set<String> evicted() {
        return Collections.unmodifiableSet(evicted);
    }

    @Override
    public synchronized void evict(String cluster) {
        evicted.add(cluster);
        forget(cluster);
    }

    /** Caches an evicted cluster again. Somebody must then {@link #takeCatchUps} and list it. */
    public synchronized void readmit(String cluster) {
        // The catch-up begins first, so that no reader takes the empty cache for complete.
        if (evicted.contains(cluster) && !unserved.test(cluster) && !ignored.test(cluster)) {
            addCatchUp(new CatchUp(cluster, CatchUp.NOW, listsBegun, List.of()));
        }
        evicted.remove(cluster);
    }

    /** Reads a list for {@link #replace} or {@link #complete}, within the budget. Call it with no lock held. */
    public Listing fetch(Server server, String url, String cluster, Bounds bounds) throws IOException {
        return new Intake(this, budget).fetch(server, url, cluster, bounds);
    }

    /** Whether a list has arrived. Until then an empty answer means nothing. Takes no lock. */
    public boolean synced() {
        return synced;
    }

    /** While this holds, an empty answer for that cluster means nothing. Takes no lock. */
    public boolean catchingUp(String cluster) {
        return catchUps.containsKey(cluster);
    }

    /** Whether any cached state may be out of date, so that a list is due. Takes no lock. */
    public boolean isStale() {
        return staleUntilList != 0;
    }

    public synchronized boolean isStale(Key key) {
        return isStale() || staleKeys.contains(key);
    }

    public synchronized int size() {
        return size;
    }

    /** Tells the listener of every cached object, and then of every change. */
    public synchronized Registration subscribe(Consumer<Change> listener) {
        seen.values()
                .forEach(objects ->
                        objects.values().forEach(object -> tell(listener, new Change(Change.Type.KNOWN, object))));
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    public synchronized @Nullable Stored get(Key key) {
        Overlay.Entry mine = overlay.get(key);
        if (mine == null) {
            return seen(key);
        }
        return mine.removed() ? null : mine.object();
    }

    /** What any store of the kind has under that key. It may have only metadata. */
    public @Nullable Stored getInAnyView(Key key) {
        Stored object = get(key);
        for (Store other : ofKind) {
            object = object != null ? object : other.get(key);
        }
        return object;
    }

    /** Whether the watch has that very object, in whatever state. */
    public synchronized boolean watches(Stored object) {
        Stored watched = seen(object.key());
        return watched != null && watched.uid() == object.uid();
    }

    /** Like {@link #get}, but hides a successor until listeners have heard that its predecessor went. */
    public synchronized @Nullable Stored getAnnounced(Key key) {
        Stored watched = seen(key);
        Stored latest = get(key);
        return latest != null && watched != null && latest.uid() != watched.uid() ? null : latest;
    }

    /** In no order. */
    public synchronized List<Stored> list(String cluster) {
        Map<Key, Overlay.Entry> mine = overlay.in(cluster);
        List<Stored> all = seenIn(cluster);
        if (!mine.isEmpty()) {
            all.removeIf(object -> mine.containsKey(object.key()));
            mine.values().stream().filter(entry -> !entry.removed()).forEach(entry -> all.add(entry.object()));
        }
        return all;
    }

    /**
     * The objects that may match, in no order. It costs only as much as the matches of the rarest term that is not negated.
     *
     * @param selector one that the view {@link View#answers}
     */
    public synchronized List<Stored> list(String cluster, Selector selector) {
        if (selector.terms().isEmpty()) {
            return list(cluster);
        }
        Map<Key, Stored> objects = seen.get(cluster);
        Set<Key> keys =
                objects == null ? new HashSet<>() : indexes.metadata(cluster).candidates(selector, objects);
        keys.addAll(overlay.in(cluster).keySet());
        List<Stored> matches = present(keys);
        matches.removeIf(object -> !object.mayMatchMetadata(selector));
        return matches;
    }

    /**
     * The objects that may have that value in the index, in no order. It costs as much as the matches, and the objects
     * that have changed since the last lookup. Call it with no lock held.
     *
     * @param valuesOf asked for each of the latter. It returns null if it cannot tell, and the object then matches.
     */
    public List<Stored> list(
            String cluster, Index<?> index, String value, Function<Stored, @Nullable Set<String>> valuesOf) {
        FunctionIndex built;
        List<Stored> matches;
        List<Stored> unindexed;
        synchronized (this) {
            built = indexes.function(index, cluster, () -> held(cluster));
            matches = present(built.withValue(value));
            unindexed = present(built.unindexed());
        }
        for (Stored object : unindexed) {
            Set<String> values = valuesOf.apply(object);
            if (values == null || values.contains(value)) {
                matches.add(object);
            }
            synchronized (this) {
                if (values != null && object.equals(get(object.key()))) {
                    built.put(object.key(), values);
                }
            }
        }
        return matches;
    }

    /** Frees the indexes by function. Those that are still in use are built again. */
    public synchronized void dropIndexes() {
        indexes.forgetFunctions();
    }

    private List<Stored> present(Set<Key> keys) {
        List<Stored> objects = new ArrayList<>(keys.size());
        for (Key key : keys) {
            Stored object = get(key);
            if (object != null) {
                objects.add(object);
            }
        }
        return objects;
    }

    /** What the watch has seen, in every cluster. */
    public synchronized List<Stored> all() {
        return seen.values().stream()
                .flatMap(objects -> objects.values().stream())
                .toList();
    }

    /** Notes a whole object that the server has just returned, for a write or a read. */
    public void confirm(Stored object) {
        for (Store store : ofKind) {
            if (store.view.holds(object)) {
                store.noteIfNewer(store.view.cut(object), Overlay.State.PRESENT);
            } else {
                store.noteIfNewer(object.withoutContent(), Overlay.State.OUTSIDE);
            }
        }
        budget.enforce();
    }

    private synchronized void noteIfNewer(Stored object, Overlay.State state) {
        Key key = object.key();
        staleKeys.remove(key);
        Overlay.Entry mine = overlay.get(key);
        boolean superseded = mine != null
                && (mine.object().version() > object.version()
                        || (mine.state() == Overlay.State.DELETED
                                && mine.object().uid() == object.uid()));
        // No event would come to end the overlay of an object that was outside already.
        boolean news = state == Overlay.State.PRESENT || get(key) != null;
        if (object.version() > positionOf(key.cluster()) && !superseded && news) {
            note(object, state);
        }
    }

    /** Notes that the server has just said that this object no longer exists. */
    public void confirmGone(Stored object) {
        ofKind.forEach(store -> store.noteGone(object));
    }

    private synchronized void noteGone(Stored object) {
        staleKeys.remove(object.key());
        Stored current = get(object.key());
        if (current != null && current.uid() == object.uid()) {
            note(current, Overlay.State.DELETED);
        }
    }

    /** Notes that the server has just said that no object has this key. */
    public void confirmAbsent(Key key) {
        ofKind.forEach(store -> store.noteAbsent(key));
    }

    private synchronized void noteAbsent(Key key) {
        if (get(key) == null) {
            staleKeys.remove(key);
        }
    }

    /** Notes a write whose outcome is unknown: the cached state may be older than it. */
    public void markStale(Key key) {
        ofKind.forEach(store -> store.noteStale(key));
    }

    private synchronized void noteStale(Key key) {
        if (keeps(key.cluster())) {
            staleKeys.add(key);
        }
    }

    /** Makes every key stale, until a list that begins after this call has been taken in. */
    synchronized void markStale() {
        staleUntilList = listsBegun + 1;
    }

    /** Takes in an added or changed object from the watch. */
    public void put(Stored received) {
        Stored object = view.cut(received);
        if (!view.holdsReceived(received)) {
            remove(object);
            return;
        }
        synchronized (this) {
            if (advanceTo(object) && !passOn(Change.Type.CREATED, object)) {
                take(object, Change.Type.CREATED);
            }
            settle(object.key());
        }
        budget.enforce();
    }

    /** Takes in a deletion from the watch, or a state that is outside the view. */
    public synchronized void remove(Stored last) {
        Stored watched = seen(last.key());
        // Mappers need the state that was selected, and not the one that ended that.
        Stored told = watched != null && !view.holdsReceived(last) ? watched : view.cut(last);
        if (advanceTo(last) && !passOn(Change.Type.DELETED, told) && watched != null) {
            drop(told);
        }
        settle(last.key());
    }

    /** Called before the list is asked for whose result goes to {@link #replace}. */
    synchronized void beginList() {
        listsBegun++;
    }

    /** Takes in a list of all clusters, and reports how it differs from what was cached. */
    public void replace(Collection<Stored> objects, long version) {
        replace(objects, version, Set.of());
    }

    /** @param skipped the clusters that the list says nothing about. Those that are served by now are caught up. */
    void replace(Collection<Stored> objects, long version, Set<String> skipped) {
        takeList(objects, version, skipped);
        budget.enforce();
    }

    private synchronized void takeList(Collection<Stored> objects, long version, Set<String> skipped) {
        position = version;
        aheadOfWatch.values().removeIf(list -> list.version <= version || list.listsBegun < listsBegun);
        Change.Type arrival = synced ? Change.Type.CREATED : Change.Type.LISTED;
        merge(
                all(),
                objects,
                arrival,
                key -> aheadOfWatch.containsKey(key.cluster()) || skipped.contains(key.cluster()));
        skipped.stream().filter(this::keeps).forEach(cluster -> beginCatchUp(cluster, CatchUp.NOW, List.of()));
        for (Overlay.Entry entry : overlay.all()) {
            if (entry.listsBegun() < listsBegun) {
                overlay.remove(entry.object().key());
            } else {
                settle(entry.object().key());
            }
        }
        for (CatchUp catchUp : catchUps.values()) {
            catchUp.allListedAt = version;
            if (catchUp.listsBegun < listsBegun || catchUp.needed <= version) {
                end(catchUp);
            }
        }
        if (staleUntilList <= listsBegun) {
            staleUntilList = 0;
        }
        // Last, since it is read without the lock, and says that listeners have heard of the whole list.
        synced = true;
    }

    /**
     * Notes that a cluster's objects may be incomplete. Somebody must then {@link #takeCatchUps} and list it.
     *
     * @param needed the version from which on they are complete, or {@link CatchUp#NOW}
     * @param inherited what listeners know of it from another store; those that no longer exist are reported as deleted
     */
    public synchronized void beginCatchUp(String cluster, long needed, List<Stored> inherited) {
        if (needed > position && !evicted.contains(cluster)) {
            CatchUp earlier = catchUps.get(cluster);
            List<Stored> known = earlier == null || earlier.inherited.isEmpty() ? inherited : earlier.inherited;
            addCatchUp(new CatchUp(cluster, needed, listsBegun, known));
        }
    }

    private void addCatchUp(CatchUp catchUp) {
        catchUps.put(catchUp.cluster(), catchUp);
        unstarted.add(catchUp);
    }

    /** Gives each catch-up once. Gives none before the first list, which makes most of them needless. */
    public synchronized List<CatchUp> takeCatchUps() {
        unstarted.removeIf(catchUp -> !awaits(catchUp));
        if (!synced) {
            return List.of();
        }
        List<CatchUp> taken = List.copyOf(unstarted);
        unstarted.clear();
        return taken;
    }

    /** False once it has ended or another has taken its place. Takes no lock. */
    public boolean awaits(CatchUp catchUp) {
        return catchUp.equals(catchUps.get(catchUp.cluster()));
    }

    /** Takes in the list of one cluster, and reports how it differs from what was cached. */
    public void complete(CatchUp catchUp, Listing listing) {
        takeList(catchUp, listing);
        budget.enforce();
    }

    private synchronized void takeList(CatchUp catchUp, Listing listing) {
        if (!awaits(catchUp)) {
            return;
        }
        String cluster = catchUp.cluster();
        long version = listing.version();
        if (version >= catchUp.allListedAt) {
            merge(
                    seenIn(cluster),
                    listing.objects(),
                    Change.Type.LISTED,
                    key -> catchUp.heard.getOrDefault(key, 0L) > version);
            if (version > position) {
                aheadOfWatch.put(cluster, new ClusterList(version, listsBegun));
            }
            List.copyOf(overlay.in(cluster).keySet()).forEach(this::settle);
        }
        end(catchUp);
    }

    /** Drops a cluster's objects, and reports them as {@link Change.Type#UNBOUND}. */
    public synchronized void unbind(String cluster) {
        forget(cluster).forEach(object -> tell(new Change(Change.Type.UNBOUND, object)));
    }

    /** Drops a cluster's objects without telling listeners, and returns them. */
    public synchronized List<Stored> forget(String cluster) {
        List<Stored> objects = seenIn(cluster);
        size -= objects.size();
        objects.forEach(object -> budget.cached(object, null));
        CatchUp catchUp = catchUps.remove(cluster);
        if (catchUp != null) {
            objects.addAll(missing(catchUp.inherited));
        }
        seen.remove(cluster);
        indexes.forget(cluster);
        overlay.forget(cluster);
        aheadOfWatch.remove(cluster);
        staleKeys.removeIf(key -> key.cluster().equals(cluster));
        return objects;
    }

    @Override
    public synchronized List<Stored> held(String cluster) {
        List<Stored> held = seenIn(cluster);
        overlay.in(cluster).values().forEach(entry -> held.add(entry.object()));
        return held;
    }

    @Override
    public synchronized void shed(String cluster, Set<Stored> objects) {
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

    /** The cached instance of that very state, if there is one. */
    @Nullable
    Stored sameAs(Stored object) {
        Stored known;
        synchronized (this) {
            known = seen(object.key());
        }
        return known != null && known.stamp() == object.stamp() && known.sameContent(object) ? known : null;
    }

    /** For a listed object of an unserved cluster, whose event the watch may have missed. */
    synchronized void passOnIfNew(Stored object) {
        if (synced && object.version() > position) {
            passOn(Change.Type.CREATED, object.withoutContent());
        }
    }

    /** @return false unless the object's cluster is unserved or evicted */
    private boolean passOn(Change.Type type, Stored object) {
        boolean passes = !caches(object.key().cluster());
        if (passes && !evicted.contains(object.key().cluster())) {
            tell(new Change(type, object));
        }
        return passes;
    }

    private boolean keeps(String cluster) {
        return caches(cluster) && !ignored.test(cluster);
    }

    private void overlaid(@Nullable Stored before, @Nullable Stored after) {
        budget.buffered(before, after);
        Key key = Objects.requireNonNull(after != null ? after : before).key();
        indexes.changed(key, after != null || seen(key) != null);
    }

    /** @return false if a list of the event's cluster has covered it */
    private boolean advanceTo(Stored event) {
        position = event.version();
        String cluster = event.key().cluster();
        CatchUp catchUp = catchUps.get(cluster);
        if (catchUp != null) {
            catchUp.heard.put(event.key(), position);
        }
        ClusterList ahead = aheadOfWatch.get(cluster);
        if (ahead != null && position > ahead.version) {
            aheadOfWatch.remove(cluster);
        }
        return ahead == null || position > ahead.version;
    }

    private long positionOf(String cluster) {
        ClusterList ahead = aheadOfWatch.get(cluster);
        return ahead == null ? position : Math.max(position, ahead.version);
    }

    /** @param newer tells the keys of which the cache knows a later state than the list */
    private void merge(List<Stored> cached, Collection<Stored> listed, Change.Type arrival, Predicate<Key> newer) {
        if (!cached.isEmpty()) {
            Set<Key> keys = new HashSet<>();
            listed.forEach(object -> keys.add(object.key()));
            for (Stored object : cached) {
                if (!keys.contains(object.key()) && caches(object.key().cluster()) && !newer.test(object.key())) {
                    drop(object);
                }
            }
        }
        for (Stored object : listed) {
            if (!newer.test(object.key())) {
                take(object, arrival);
            }
        }
    }

    private void end(CatchUp catchUp) {
        missing(catchUp.inherited).forEach(object -> tell(new Change(Change.Type.DELETED, object)));
        catchUps.remove(catchUp.cluster());
    }

    private List<Stored> missing(List<Stored> objects) {
        return objects.stream()
                .filter(object -> {
                    Stored now = seen(object.key());
                    return now == null || now.uid() != object.uid();
                })
                .toList();
    }

    private void take(Stored object, Change.Type arrival) {
        Key key = object.key();
        if (!keeps(key.cluster())) {
            return;
        }
        Stored before = seen(key);
        if (before != null && before.uid() != object.uid()) {
            drop(before);
            before = null;
        }
        // The server prunes and defaults by its schema when it reads, so one version can have two contents.
        if (before != null && before.version() == object.version() && before.sameContent(object)) {
            return;
        }
        // An object keeps one key for life, and all keys of a cluster share its name.
        Key held = before != null
                ? before.key()
                : new Key(key.cluster().intern(), key.namespace().intern(), key.name());
        Stored kept = object.at(held);
        seen.computeIfAbsent(held.cluster(), cluster -> new HashMap<>()).put(held, kept);
        account(held, before, kept);
        indexes.changed(held, true);
        if (before == null) {
            size++;
            tell(new Change(arrival, kept, null, isStale()));
        } else {
            tell(new Change(Change.Type.CHANGED, kept, before, isStale() || before.version() >= object.version()));
        }
    }

    private void drop(Stored last) {
        Key key = last.key();
        account(key, seen(key), null);
        indexes.changed(key, overlay.get(key) != null);
        Map<Key, Stored> objects = seen.get(key.cluster());
        if (objects != null && objects.remove(key) != null && objects.isEmpty()) {
            seen.remove(key.cluster());
            indexes.forget(key.cluster());
        }
        staleKeys.remove(key);
        size--;
        tell(new Change(Change.Type.DELETED, last));
    }

    /** Keeps the budget and the metadata index in step with a change to what is cached. */
    private void account(Key key, @Nullable Stored before, @Nullable Stored after) {
        budget.cached(before, after);
        indexes.replaced(key, before, after);
    }

    /** Ends the overlay of a key if the watch has caught up with it. */
    private void settle(Key key) {
        Overlay.Entry mine = overlay.get(key);
        if (mine == null) {
            return;
        }
        Stored watched = seen(key);
        boolean reached = mine.object().version() <= positionOf(key.cluster());
        boolean settled = switch (mine.state()) {
            case PRESENT -> reached;
            case DELETED ->
                reached && (watched == null || watched.uid() != mine.object().uid());
            // The watch reports no change outside its selector, so it may never reach that version.
            case OUTSIDE -> reached || watched == null;
        };
        if (settled) {
            overlay.remove(key);
        }
    }

    private void note(Stored object, Overlay.State state) {
        if (keeps(object.key().cluster())) {
            overlay.put(new Overlay.Entry(object, state, listsBegun));
        }
    }

    private void tell(Change change) {
        for (Consumer<Change> listener : listeners) {
            tell(listener, change);
        }
    }

    private static void tell(Consumer<Change> listener, Change change) {
        try {
            listener.accept(change);
        } catch (Throwable failure) {
            LOG.error(
                    "A listener failed on {} in {}",
                    change.object().key(),
                    change.object().key().cluster(),
                    failure);
        }
    }

    private @Nullable Stored seen(Key key) {
        return seen.getOrDefault(key.cluster(), Map.of()).get(key);
    }

    private List<Stored> seenIn(String cluster) {
        return new ArrayList<>(seen.getOrDefault(cluster, Map.of()).values());
    }
}
