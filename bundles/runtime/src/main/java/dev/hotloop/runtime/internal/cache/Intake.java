package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Collects one list for a store, within the store's budget. Only {@link #received} and {@link Budget.Holder}'s methods are thread-safe. */
final class Intake implements Listing.Sink, Budget.Holder {
    private final Store store;
    private final Budget budget;
    private final Packer packer;
    /** By cluster. These count against the budget. */
    private final Map<String, List<Stored>> fresh = new LinkedHashMap<>();
    /** By cluster, the store's own instances of the states that it has already. */
    private final Map<String, List<Stored>> unchanged = new LinkedHashMap<>();

    private final Set<String> skipped = ConcurrentHashMap.newKeySet();

    private volatile int received;

    Intake(Store store, Budget budget, Packer packer) {
        this.store = store;
        this.budget = budget;
        this.packer = packer;
    }

    /** How many objects have arrived. */
    int received() {
        return received;
    }

    Listing fetch(Server server, String url, String cluster, Bounds bounds) throws IOException {
        budget.register(this);
        try {
            String version = Listing.stream(server, url, cluster, bounds, this);
            return new Listing(objects(), version, Set.copyOf(skipped));
        } finally {
            budget.unregister(this);
            clear();
        }
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the listing thread writes the count.
    public void add(Stored listed) {
        received++;
        if (!store.view().holdsReceived(listed)) {
            return;
        }
        Stored object = store.view().cut(listed);
        String cluster = object.key().cluster();
        if (!store.caches(cluster)) {
            skipped.add(cluster);
            store.passOnIfNew(object);
            return;
        }
        Stored known = store.sameAs(object);
        Stored kept = known == null ? packer.pack(object) : known;
        synchronized (this) {
            (known == null ? fresh : unchanged)
                    .computeIfAbsent(cluster, absent -> new ArrayList<>())
                    .add(kept);
            if (known == null) {
                budget.buffered(null, kept);
            }
        }
        budget.enforce();
    }

    @Override
    public synchronized void clear() {
        fresh.values().forEach(objects -> objects.forEach(object -> budget.buffered(object, null)));
        fresh.clear();
        unchanged.clear();
    }

    @Override
    public synchronized List<Stored> held(String cluster) {
        return List.copyOf(fresh.getOrDefault(cluster, List.of()));
    }

    @Override
    public synchronized void shed(String cluster, Set<Stored> objects) {
        unchanged
                .getOrDefault(cluster, new ArrayList<>())
                .replaceAll(object -> objects.contains(object) ? object.withoutContent() : object);
        fresh.getOrDefault(cluster, new ArrayList<>()).replaceAll(object -> {
            if (!objects.contains(object)) {
                return object;
            }
            Stored identity = object.withoutContent();
            budget.buffered(object, identity);
            return identity;
        });
    }

    @Override
    public void evict(String cluster) {
        // The store goes first, or it could take what this list then lacks for deleted.
        store.evict(cluster);
        skipped.add(cluster);
        synchronized (this) {
            fresh.getOrDefault(cluster, List.of()).forEach(object -> budget.buffered(object, null));
            fresh.remove(cluster);
            unchanged.remove(cluster);
        }
    }

    private synchronized List<Stored> objects() {
        List<Stored> all = new ArrayList<>();
        unchanged.values().forEach(all::addAll);
        // Listeners queue objects in this order, and the newest are the likeliest to need work.
        fresh.values().forEach(objects -> objects.sort(Stored.NEWEST_FIRST));
        fresh.values().forEach(all::addAll);
        return all;
    }
}
