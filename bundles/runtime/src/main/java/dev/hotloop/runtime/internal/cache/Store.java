package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
 * <p>An excluded cluster is not cached either, and its readers must ask the server. Listeners still hear of its changes,
 * each as a creation or a deletion, since a mapper may lead from there to a workspace that is served.
 *
 * <p>It holds what its {@link View} says. An object that leaves the view's selector is reported as deleted. What the
 * server returns for a read or write is noted in all stores of the kind, each according to its view.
 *
 * <p>This class takes in events and lists, and {@link Confirmations} the answers to reads and writes. {@link Contents} holds
 * the states, and {@link Progress} the versions that have been reached.
 *
 * <p>Thread-safe. Listeners run under the store's lock, so whoever reads a state knows that they have heard of it. They
 * must be quick, and no lock that they take may be held while calling a store.
 */
public final class Store implements Budget.Holder {
    private final Contents contents;
    private final Confirmations confirmations;
    private final Progress progress = new Progress();
    private final Listeners listeners = new Listeners();
    private final Packer packer;
    private final Set<String> evicted = ConcurrentHashMap.newKeySet();
    private final Set<String> excluded = ConcurrentHashMap.newKeySet();
    private final Predicate<String> ignored;
    private final View view;
    private final Collection<Store> ofKind;
    /** The number of the list that ends {@link #isStale()}, or 0. */
    private volatile long staleUntilList;

    private volatile boolean synced;

    /** For the runtime's own objects, which are all kept whole. */
    public Store(Predicate<String> ignored) {
        this(ignored, Budget.NONE, View.WHOLE, new Packer(), new CopyOnWriteArrayList<>());
    }

    public Store(Budget budget, View view, Packer packer) {
        this(cluster -> false, budget, view, packer, new CopyOnWriteArrayList<>());
    }

    /**
     * @param ignored tells the clusters whose objects are neither cached nor reported
     * @param ofKind the stores of the same kind and endpoint, which this one joins. Must be thread-safe.
     */
    public Store(Predicate<String> ignored, Budget budget, View view, Packer packer, Collection<Store> ofKind) {
        this.packer = packer;
        this.view = view;
        this.ofKind = ofKind;
        this.ignored = ignored;
        this.contents = new Contents(budget);
        this.confirmations = new Confirmations(contents, progress, this::keeps);
        budget.register(this);
        ofKind.add(this);
    }

    public View view() {
        return view;
    }

    /** Gives its room back to the budget. It still answers. */
    public synchronized void release() {
        contents.budget().unregister(this);
        contents.release();
        ofKind.remove(this);
    }

    /** Unless this holds, an empty answer for that cluster means nothing. Takes no lock. */
    public boolean caches(String cluster) {
        return !excluded.contains(cluster) && !evicted.contains(cluster);
    }

    /** Drops a cluster's objects without telling listeners, and caches none of them until {@link #include}. */
    public synchronized void exclude(String cluster) {
        if (excluded.add(cluster)) {
            forget(cluster);
        }
    }

    /** Caches an excluded cluster again. Somebody must then {@link #takeCatchUps} and list it. */
    public synchronized void include(String cluster) {
        resume(cluster, excluded, evicted, true);
    }

    /** Takes no lock. */
    public boolean excludes(String cluster) {
        return excluded.contains(cluster);
    }

    /** Whether the cluster is excluded, or has not been listed since it was. Takes no lock. */
    public boolean leavesToServer(String cluster) {
        // Read in the opposite order to that in which include writes.
        if (excludes(cluster)) {
            return true;
        }
        CatchUp catchUp = progress.catchUp(cluster);
        return catchUp != null && catchUp.wasExcluded;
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
        resume(cluster, evicted, excluded, false);
    }

    /** Takes the cluster out of one of the two sets that keep it from being cached. */
    private void resume(String cluster, Set<String> from, Set<String> other, boolean wasExcluded) {
        // The catch-up begins first, so that no reader takes the empty cache for complete.
        if (from.contains(cluster) && !other.contains(cluster) && !ignored.test(cluster)) {
            progress.beginCatchUp(cluster, CatchUp.NOW, List.of(), wasExcluded);
        }
        from.remove(cluster);
    }

    /** Reads a list for {@link #replace} or {@link #complete}, within the budget. Call it with no lock held. */
    public Listing fetch(Server server, String url, String cluster, Bounds bounds) throws IOException {
        return intake().fetch(server, url, cluster, bounds);
    }

    Intake intake() {
        return new Intake(this, contents.budget(), packer);
    }

    /** Whether a list has arrived. Until then an empty answer means nothing. Takes no lock. */
    public boolean synced() {
        return synced;
    }

    /** While this holds, an empty answer for that cluster means nothing. Takes no lock. */
    public boolean catchingUp(String cluster) {
        return progress.catchUp(cluster) != null;
    }

    /** Whether any cached state may be out of date, so that a list is due. Takes no lock. */
    public boolean isStale() {
        return staleUntilList != 0;
    }

    public synchronized boolean isStale(Key key) {
        return isStale() || confirmations.isStale(key);
    }

    /** Takes no lock. */
    public int size() {
        return contents.size();
    }

    /** Tells the listener of every cached object, and then of every change. */
    public synchronized Registration subscribe(Consumer<Change> listener) {
        return listeners.add(listener, contents.allSeen());
    }

    public synchronized @Nullable Stored get(Key key) {
        return contents.get(key);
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
        Stored watched = contents.seen(object.key());
        return watched != null && watched.uid() == object.uid();
    }

    /** Like {@link #get}, but hides a successor until listeners have heard that its predecessor went. */
    public synchronized @Nullable Stored getAnnounced(Key key) {
        Stored watched = contents.seen(key);
        Stored latest = get(key);
        return latest != null && watched != null && latest.uid() != watched.uid() ? null : latest;
    }

    /** In no order. */
    public synchronized List<Stored> list(String cluster) {
        return contents.list(cluster);
    }

    /**
     * The objects that may match, in no order. It costs only as much as the matches of the rarest term that is not negated.
     *
     * @param selector one that the view {@link View#answers}
     */
    public synchronized List<Stored> list(String cluster, Selector selector) {
        return contents.list(cluster, selector);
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
            built = contents.index(index, cluster);
            matches = contents.get(built.withValue(value));
            unindexed = contents.get(built.unindexed());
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
        contents.dropFunctionIndexes();
    }

    /** What the watch has seen, in every cluster. */
    public synchronized List<Stored> all() {
        return contents.allSeen();
    }

    /** Notes a whole object that the server has just returned, for a write or a read. */
    public void confirm(Stored object) {
        for (Store store : ofKind) {
            boolean held = store.view.holds(object);
            Stored state = held ? store.view.cut(object) : object.withoutContent();
            store.note(notes -> notes.noteIfNewer(state, held ? Overlay.State.PRESENT : Overlay.State.OUTSIDE));
        }
        contents.budget().enforce();
    }

    /** Notes that the server has just said that this object no longer exists. */
    public void confirmGone(Stored object) {
        ofKind.forEach(store -> store.note(notes -> notes.noteGone(object)));
    }

    /** Notes that the server has just said that no object has this key. */
    public void confirmAbsent(Key key) {
        ofKind.forEach(store -> store.note(notes -> notes.noteAbsent(key)));
    }

    /** Notes a write whose outcome is unknown: the cached state may be older than it. */
    public void markStale(Key key) {
        ofKind.forEach(store -> store.note(notes -> notes.noteStale(key)));
    }

    private synchronized void note(Consumer<Confirmations> news) {
        news.accept(confirmations);
    }

    /** Makes every key stale, until a list that begins after this call has been taken in. */
    synchronized void markStale() {
        staleUntilList = progress.listsBegun() + 1;
    }

    /** Takes in an added or changed object from the watch. */
    public void put(Stored received) {
        Stored object = view.cut(received);
        if (!view.holdsReceived(received)) {
            remove(object);
            return;
        }
        Stored packed = caches(object.key().cluster()) ? packer.pack(object) : object;
        synchronized (this) {
            if (progress.advanceTo(object) && !passOn(Change.Type.CREATED, object)) {
                take(packed, Change.Type.CREATED);
            }
            confirmations.settle(object.key());
        }
        contents.budget().enforce();
    }

    /** Takes in a deletion from the watch, or a state that is outside the view. */
    public synchronized void remove(Stored last) {
        Stored watched = contents.seen(last.key());
        // Mappers need the state that was selected, and not the one that ended that.
        Stored told = watched != null && !view.holdsReceived(last) ? watched : view.cut(last);
        if (progress.advanceTo(last) && !passOn(Change.Type.DELETED, told) && watched != null) {
            drop(told);
        }
        confirmations.settle(last.key());
    }

    /** Called before the list is asked for whose result goes to {@link #replace}. */
    synchronized void beginList() {
        progress.beginList();
    }

    /** Takes in a list of all clusters, and reports how it differs from what was cached. */
    public void replace(Collection<Stored> objects, long version) {
        replace(objects, version, Set.of());
    }

    /** @param skipped the clusters that the list says nothing about. Those that are served by now are caught up. */
    void replace(Collection<Stored> objects, long version, Set<String> skipped) {
        takeList(objects, version, skipped);
        contents.budget().enforce();
    }

    private synchronized void takeList(Collection<Stored> objects, long version, Set<String> skipped) {
        progress.listedAll(version);
        Change.Type arrival = synced ? Change.Type.CREATED : Change.Type.LISTED;
        merge(
                all(),
                objects,
                arrival,
                key -> progress.isAheadOfWatch(key.cluster()) || skipped.contains(key.cluster()));
        skipped.stream()
                .filter(this::keeps)
                .forEach(cluster -> progress.beginCatchUp(cluster, CatchUp.NOW, List.of(), true));
        confirmations.settleAll();
        progress.coveredByList().forEach(this::end);
        if (staleUntilList <= progress.listsBegun()) {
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
        if (needed > progress.position() && caches(cluster)) {
            progress.beginCatchUp(cluster, needed, inherited, false);
        }
    }

    /** Gives each catch-up once. Gives none before the first list, which makes most of them needless. */
    public synchronized List<CatchUp> takeCatchUps() {
        return synced ? progress.takeUnstarted() : List.of();
    }

    /** False once it has ended or another has taken its place. Takes no lock. */
    public boolean awaits(CatchUp catchUp) {
        return progress.awaits(catchUp);
    }

    /** Takes in the list of one cluster, and reports how it differs from what was cached. */
    public void complete(CatchUp catchUp, Listing listing) {
        takeList(catchUp, listing);
        contents.budget().enforce();
    }

    private synchronized void takeList(CatchUp catchUp, Listing listing) {
        if (!awaits(catchUp)) {
            return;
        }
        String cluster = catchUp.cluster();
        long version = listing.version();
        if (version >= catchUp.allListedAt) {
            merge(
                    contents.seenIn(cluster),
                    listing.objects(),
                    Change.Type.LISTED,
                    key -> catchUp.heard.getOrDefault(key, 0L) > version);
            progress.listed(cluster, version);
            confirmations.settleIn(cluster);
        }
        end(catchUp);
    }

    /** Drops a cluster's objects, and reports them as {@link Change.Type#UNBOUND}. */
    public synchronized void unbind(String cluster) {
        forget(cluster).forEach(object -> listeners.tell(new Change(Change.Type.UNBOUND, object)));
        excluded.remove(cluster);
    }

    /** Drops a cluster's objects without telling listeners, and returns them. */
    public synchronized List<Stored> forget(String cluster) {
        CatchUp catchUp = progress.forget(cluster);
        List<Stored> inherited = catchUp == null ? List.of() : missing(catchUp.inherited);
        List<Stored> objects = contents.forget(cluster);
        objects.addAll(inherited);
        confirmations.forget(cluster);
        return objects;
    }

    @Override
    public synchronized List<Stored> held(String cluster) {
        return contents.held(cluster);
    }

    @Override
    public synchronized void shed(String cluster, Set<Stored> objects) {
        contents.shed(cluster, objects);
    }

    /** The cached instance of that very state, if there is one. */
    @Nullable
    Stored sameAs(Stored object) {
        Stored known;
        synchronized (this) {
            known = contents.seen(object.key());
        }
        return known != null && known.stamp() == object.stamp() && known.sameContent(object) ? known : null;
    }

    /** For a listed object of an excluded cluster, whose event the watch may have missed. */
    synchronized void passOnIfNew(Stored object) {
        if (synced && object.version() > progress.position()) {
            passOn(Change.Type.CREATED, object.withoutContent());
        }
    }

    /** @return false unless the object's cluster is excluded or evicted */
    private boolean passOn(Change.Type type, Stored object) {
        boolean passes = !caches(object.key().cluster());
        if (passes && !evicted.contains(object.key().cluster())) {
            listeners.tell(new Change(type, object));
        }
        return passes;
    }

    private boolean keeps(String cluster) {
        return caches(cluster) && !ignored.test(cluster);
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
        missing(catchUp.inherited).forEach(object -> listeners.tell(new Change(Change.Type.DELETED, object)));
        progress.end(catchUp);
    }

    private List<Stored> missing(List<Stored> objects) {
        return objects.stream()
                .filter(object -> {
                    Stored now = contents.seen(object.key());
                    return now == null || now.uid() != object.uid();
                })
                .toList();
    }

    private void take(Stored object, Change.Type arrival) {
        Key key = object.key();
        if (!keeps(key.cluster())) {
            return;
        }
        Stored before = contents.seen(key);
        if (before != null && before.uid() != object.uid()) {
            drop(before);
            before = null;
        }
        // The server prunes and defaults by its schema when it reads, so one version can have two contents.
        if (before != null && before.version() == object.version() && before.sameContent(object)) {
            return;
        }
        Stored kept = contents.put(object, before);
        if (before == null) {
            listeners.tell(new Change(arrival, kept, null, isStale()));
        } else {
            listeners.tell(
                    new Change(Change.Type.CHANGED, kept, before, isStale() || before.version() >= object.version()));
        }
    }

    private void drop(Stored last) {
        contents.remove(last.key());
        confirmations.dropped(last.key());
        listeners.tell(new Change(Change.Type.DELETED, last));
    }
}
