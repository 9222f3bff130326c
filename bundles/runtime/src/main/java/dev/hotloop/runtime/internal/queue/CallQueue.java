package dev.hotloop.runtime.internal.queue;

import dev.hotloop.runtime.internal.cache.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WorkQueue} for keys of any type, which also decides how many calls may run. Not thread-safe.
 *
 * <ul>
 *   <li>A workspace runs at most {@code perWorkspace} calls.
 *   <li>A call is <em>young</em> for its first 100 ms. Only a few young calls run at once, so a burst of quick ones
 *       needs few threads, and one that hangs soon stops taking a place.
 *   <li>A workspace is <em>slow</em> from when one of its calls outlasts that time until one ends within it. Its calls
 *       never take a young call's place, and start only while half of all the threads are free.
 * </ul>
 */
public final class CallQueue<K> {
    static final long YOUNG_NANOS = Duration.ofMillis(100).toNanos();

    // The limits on young calls and on all calls are these, plus perWorkspace.
    static final int EXTRA_YOUNG = 8;
    static final int EXTRA_CALLS = 256;

    private static final Wake ADDED = Wake.fresh("added");

    /**
     * One run of a key.
     *
     * @param failures in a row, before this call
     */
    public record Call<K>(K key, Key id, int failures, long startedAt) {}

    private enum Route {
        QUICK,
        SLOW,
        FULL
    }

    /** Exists while the workspace has keys. */
    private final class Tenant {
        final Map<K, Key> ids = new HashMap<>();
        int running;
        boolean slow;
    }

    private final int perWorkspace;
    private final long deadline;
    private final LongSupplier nanos;
    private final WorkQueue<Route> queue;
    private final Map<String, Tenant> tenants = new HashMap<>();
    private final Map<Key, K> keys = new HashMap<>();

    // Both are in the order in which the calls started.
    private final Set<Call<K>> young = new LinkedHashSet<>();
    private final Set<Call<K>> withinDeadline = new LinkedHashSet<>();

    private int running;
    private long serial;
    private boolean closed;

    public CallQueue(int perWorkspace, Duration deadline, LongSupplier nanos) {
        this.perWorkspace = perWorkspace;
        this.deadline = deadline.toNanos();
        this.nanos = nanos;
        this.queue = new WorkQueue<>(this::route, nanos, () -> {});
    }

    public void add(String workspace, K key) {
        if (!closed) {
            Tenant tenant = tenants.computeIfAbsent(workspace, path -> new Tenant());
            Key id = tenant.ids.computeIfAbsent(key, same -> new Key(workspace, "", Long.toString(serial++)));
            keys.put(id, key);
            queue.add(id, ADDED);
        }
    }

    /** A call that may start now. It runs until {@link #finish}. */
    public @Nullable Call<K> take() {
        queue.fireTimers();
        for (Call<K> call : removeOlder(young, YOUNG_NANOS)) {
            tenantOf(call.id).slow = true;
            queue.reroute(call.id.cluster());
        }
        boolean quick = queue.has(Route.QUICK)
                && young.size() < perWorkspace + EXTRA_YOUNG
                && running < perWorkspace + EXTRA_CALLS;
        WorkQueue.Item item = quick
                ? queue.take(Route.QUICK)
                : running < perWorkspace + EXTRA_CALLS / 2 ? queue.take(Route.SLOW) : null;
        if (item == null) {
            return null;
        }
        Key id = item.key();
        Call<K> call = new Call<>(Objects.requireNonNull(keys.get(id)), id, item.failures(), nanos.getAsLong());
        if (quick) {
            young.add(call);
        }
        withinDeadline.add(call);
        running++;
        tenantOf(id).running++;
        queue.reroute(id.cluster());
        return call;
    }

    public void finish(Call<K> call, Next next) {
        Tenant tenant = tenantOf(call.id);
        young.remove(call);
        withinDeadline.remove(call);
        running--;
        tenant.running--;
        tenant.slow = nanos.getAsLong() - call.startedAt >= YOUNG_NANOS;
        queue.finish(call.id, next);
        queue.reroute(call.id.cluster());
        if (queue.status(call.id) == null) {
            keys.remove(call.id);
            tenant.ids.remove(call.key);
            if (tenant.ids.isEmpty()) {
                tenants.remove(call.id.cluster());
            }
        }
    }

    /** The running calls that have passed the deadline since this was last asked. */
    public List<Call<K>> overdue() {
        return removeOlder(withinDeadline, deadline);
    }

    /** How soon, in nanoseconds, time alone may give {@link #take} or {@link #overdue} something. Empty for never. */
    public OptionalLong nextDueIn() {
        long now = nanos.getAsLong();
        long soonest = queue.nextDue().isPresent() ? queue.nextDue().getAsLong() - now : Long.MAX_VALUE;
        if (!withinDeadline.isEmpty()) {
            soonest = Math.min(soonest, withinDeadline.iterator().next().startedAt - now + deadline);
        }
        if (!young.isEmpty() && queue.has(Route.QUICK)) {
            soonest = Math.min(soonest, young.iterator().next().startedAt - now + YOUNG_NANOS);
        }
        return soonest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(soonest);
    }

    /** Drops the keys that wait or have a timer, and all later ones. Running calls keep their deadline. */
    public void close() {
        closed = true;
        queue.rerouteIf(route -> true);
    }

    private @Nullable Route route(String workspace) {
        Tenant tenant = tenants.get(workspace);
        if (closed || tenant == null) {
            return null;
        }
        return tenant.running >= perWorkspace ? Route.FULL : tenant.slow ? Route.SLOW : Route.QUICK;
    }

    private Tenant tenantOf(Key id) {
        return Objects.requireNonNull(tenants.get(id.cluster()));
    }

    private List<Call<K>> removeOlder(Set<Call<K>> calls, long age) {
        List<Call<K>> removed = new ArrayList<>();
        long now = nanos.getAsLong();
        for (Iterator<Call<K>> oldest = calls.iterator(); oldest.hasNext(); ) {
            Call<K> call = oldest.next();
            if (now - call.startedAt < age) {
                break;
            }
            oldest.remove();
            removed.add(call);
        }
        return removed;
    }
}
