package dev.hotloop.runtime.internal.cache;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the content that some stores hold together: JSON and {@code managedFields}, whether cached, overlaid or in a
 * list that is still arriving.
 *
 * <p>A workspace may use any room that the others leave. When the total is passed, all workspaces above one level are cut
 * to that level, so a workspace loses content only if none holds more. Its largest objects go first.
 *
 * <p>Identities have a limit of their own. Past it, the workspace that holds most is evicted, if it stands out: objects
 * that are spread evenly need a larger heap, and no eviction would be fair.
 *
 * <p>Thread-safe. The counts have a lock under which no other is taken. {@link #enforce} takes the holders' locks.
 */
public final class Budget {
    /** Counts nothing. For the runtime's own objects. */
    public static final Budget NONE =
            new Budget(() -> Long.MAX_VALUE, () -> Long.MAX_VALUE, () -> Long.MAX_VALUE, cluster -> {}, false);

    /** A cut leaves this part of a limit free, so that the next is not due with the next object. */
    private static final int SLACK = 8;

    /** A workspace with no more than this part of the limit on identities is never evicted. */
    private static final int FAIR_SHARE = 8;

    /** Holds objects that it has reported to the budget. */
    interface Holder {
        List<Stored> held(String cluster);

        /** Replaces each of these that it holds by {@link Stored#withoutContent}. */
        void shed(String cluster, Set<Stored> objects);

        /** Drops all that it holds of the cluster. */
        void evict(String cluster);
    }

    private static final class Account {
        /** Equal {@code managedFields} are held once, and so are counted once. */
        final Map<Owners, Integer> ownersUses = new HashMap<>();

        long content;
        long identities;
        int references;
        int objects;
        int byIdentity;
    }

    private final LongSupplier totalLimit;
    private final LongSupplier workspaceLimit;
    private final LongSupplier identityLimit;
    private final Consumer<String> onEviction;
    private final boolean counts;
    private final Set<Holder> holders = ConcurrentHashMap.newKeySet();
    private final Object cutting = new Object();
    private final Map<String, Account> accounts = new HashMap<>();
    private long total;
    private long identities;
    private volatile boolean exceeded;

    /** Never evicts. Both limits are in bytes. */
    public Budget(LongSupplier totalLimit, LongSupplier workspaceLimit) {
        this(totalLimit, workspaceLimit, () -> Long.MAX_VALUE, cluster -> {});
    }

    /** @param onEviction is given the cluster afterwards. It must be quick, and take no lock. */
    public Budget(
            LongSupplier totalLimit,
            LongSupplier workspaceLimit,
            LongSupplier identityLimit,
            Consumer<String> onEviction) {
        this(totalLimit, workspaceLimit, identityLimit, onEviction, true);
    }

    private Budget(
            LongSupplier totalLimit,
            LongSupplier workspaceLimit,
            LongSupplier identityLimit,
            Consumer<String> onEviction,
            boolean counts) {
        this.identityLimit = identityLimit;
        this.onEviction = onEviction;
        this.totalLimit = totalLimit;
        this.workspaceLimit = workspaceLimit;
        this.counts = counts;
    }

    /** By logical cluster. */
    public synchronized Map<String, Usage> usage() {
        Map<String, Usage> usage = new HashMap<>();
        accounts.forEach((cluster, account) -> usage.put(
                cluster, new Usage(account.objects, account.content + account.identities, account.byIdentity)));
        return usage;
    }

    /** Applies limits that have changed. Call it with no store's lock held. */
    public void review() {
        exceeded = true;
        enforce();
    }

    void register(Holder holder) {
        if (counts) {
            holders.add(holder);
        }
    }

    void unregister(Holder holder) {
        holders.remove(holder);
    }

    /** Notes that a store has one state of a key in place of another. */
    void cached(@Nullable Stored before, @Nullable Stored after) {
        replace(before, after, 1);
    }

    /** The same for a state that is held beside the cached one. */
    void buffered(@Nullable Stored before, @Nullable Stored after) {
        replace(before, after, 0);
    }

    /** Returns once the limits hold. Call it with no store's lock held. */
    void enforce() {
        if (exceeded) {
            synchronized (cutting) {
                long level = level();
                above(level).forEach(cluster -> cut(cluster, level));
                toEvict().ifPresent(cluster -> {
                    holders.forEach(holder -> holder.evict(cluster));
                    onEviction.accept(cluster);
                });
            }
        }
    }

    private void replace(@Nullable Stored before, @Nullable Stored after, int objects) {
        if (counts) {
            synchronized (this) {
                if (after != null) {
                    count(after, 1, objects);
                }
                if (before != null) {
                    count(before, -1, objects);
                }
            }
        }
    }

    private void count(Stored object, int sign, int objects) {
        String cluster = object.key().cluster();
        Account account = accounts.computeIfAbsent(cluster, absent -> new Account());
        long content = object.contentBytes();
        if (content > 0) {
            Owners owners = object.owners();
            Integer uses =
                    account.ownersUses.merge(owners, sign, (one, other) -> one + other == 0 ? null : one + other);
            if (uses == null || (uses == 1 && sign > 0)) {
                content += owners.weight();
            }
        } else {
            account.byIdentity += sign * objects;
        }
        total += sign * content;
        account.content += sign * content;
        account.identities += (long) sign * object.identityBytes();
        identities += (long) sign * object.identityBytes();
        account.objects += sign * objects;
        account.references += sign;
        if (account.references == 0) {
            accounts.remove(cluster);
        }
        if (sign > 0
                && content > 0
                && (total > totalLimit.getAsLong() || account.content > workspaceLimit.getAsLong())) {
            exceeded = true;
        }
        if (sign > 0 && crowdsOutOthers(account)) {
            exceeded = true;
        }
    }

    /** Whether identities are past their limit, and this one has over its share and over twice the others' mean. */
    private boolean crowdsOutOthers(Account account) {
        long limit = identityLimit.getAsLong();
        return identities > limit
                && account.identities > limit / FAIR_SHARE
                && account.identities > 2 * (identities - account.identities) / Math.max(1, accounts.size() - 1);
    }

    private synchronized Optional<String> toEvict() {
        return accounts.entrySet().stream()
                .filter(account -> crowdsOutOthers(account.getValue()))
                .max(Comparator.comparingLong(account -> account.getValue().identities))
                .map(Map.Entry::getKey);
    }

    /** The most content that any workspace may keep now. */
    private synchronized long level() {
        exceeded = false;
        long[] sizes = accounts.values().stream()
                .mapToLong(account -> account.content)
                .sorted()
                .toArray();
        long own = workspaceLimit.getAsLong();
        long level = sizes.length > 0 && sizes[sizes.length - 1] > own ? own - own / SLACK : Long.MAX_VALUE;
        long all = totalLimit.getAsLong();
        long room = all - all / SLACK;
        for (int i = 0; total > all && i < sizes.length; i++) {
            long share = room / (sizes.length - i);
            if (sizes[i] > share) {
                return Math.min(level, share);
            }
            room -= sizes[i];
        }
        return level;
    }

    private synchronized List<String> above(long level) {
        return accounts.keySet().stream()
                .filter(cluster -> contentOf(cluster) > level)
                .toList();
    }

    private synchronized long contentOf(String cluster) {
        Account account = accounts.get(cluster);
        return account == null ? 0 : account.content;
    }

    private void cut(String cluster, long level) {
        List<Stored> whole = new ArrayList<>();
        for (Holder holder : holders) {
            holder.held(cluster).stream().filter(Stored::hasContent).forEach(whole::add);
        }
        whole.sort(Comparator.comparingInt(Stored::weight).reversed());
        // Shedding an object may leave its managedFields in use, so one round can free less than it expects.
        for (int next = 0; next < whole.size() && contentOf(cluster) > level; ) {
            Set<Stored> largest = new HashSet<>();
            for (long excess = contentOf(cluster) - level; excess > 0 && next < whole.size(); next++) {
                Stored object = whole.get(next);
                largest.add(object);
                excess -= object.contentBytes() + object.owners().weight();
            }
            holders.forEach(holder -> holder.shed(cluster, largest));
        }
    }
}
