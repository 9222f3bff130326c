package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.dispatch.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.topology.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands one controller's queued keys to the workers of the version that each workspace is routed to, and tracks what
 * runs. It outlives the versions.
 *
 * <p>Thread-safe: one lock covers the queue, the tombstones and the invocations. Events arrive under a store's lock, so
 * no store is called while this lock is held.
 *
 * <p>A hand-over calls {@link #pause}, {@link #drain} and {@link #commit}, in that order.
 */
public final class Scheduler {
    private static final Route UNBOUND = new Route.Held("The workspace's binding is not complete, or has no path yet.");

    record Job(Invocation invocation, WorkQueue.Item item) {}

    /** @param runningFor the age of each reconcile that runs now */
    public record Load(int queued, int failing, List<Duration> runningFor) {}

    private record Attached(ControllerVersion<?> version, Route route, Condition hasWork) {}

    private final DispatchContext context;
    private final ClusterView cluster;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition invocationEnded = lock.newCondition();
    private final WorkQueue<Route> queue;
    private final Alarm alarm;
    private final Tombstones tombstones = new Tombstones();
    private final Set<Invocation> invocations = new HashSet<>();
    private final Map<VersionId, Attached> attached = new HashMap<>();
    private volatile Transition routing = Transition.settled(Assignment.NOTHING);

    public Scheduler(String controller, DispatchContext context) {
        this.context = context;
        this.cluster = context.cluster();
        this.alarm = new Alarm(context.timers(), this::fireTimers);
        this.queue = new WorkQueue<>(
                this::routeCluster,
                System::nanoTime,
                () -> context.observers().tell(observer -> observer.queued(controller)));
    }

    /** Takes no lock. */
    public Transition routing() {
        return routing;
    }

    /** Lets the version's workers wait for keys. Call this before an assignment names the version. */
    public void attach(ControllerVersion<?> version) {
        update(() ->
                attached.put(version.id(), new Attached(version, new Route.To(version.id()), lock.newCondition())));
    }

    /** Ends the version's workers, each as soon as it is idle. */
    public void detach(VersionId version) {
        update(() -> {
            Attached leaving = attached.remove(version);
            if (leaving != null) {
                leaving.hasWork.signalAll();
            }
        });
    }

    void enqueue(Key key, Wake wake) {
        update(() -> queue.add(key, wake));
    }

    /**
     * Queues the cached objects that the request names. An object that arrives later is queued by its own event.
     *
     * @return how many there are
     */
    public int enqueue(Source source, Request request, Wake wake) {
        List<Key> keys = cluster.find(source, request);
        if (!keys.isEmpty()) {
            update(() -> keys.forEach(key -> queue.add(key, wake)));
        }
        return keys.size();
    }

    void addTombstone(Tombstone tombstone, Wake wake) {
        update(() -> {
            tombstones.add(tombstone);
            queue.reroute(tombstone.last().key().cluster());
            queue.add(tombstone.last().key(), wake);
        });
    }

    @Nullable
    Tombstone oldestTombstone(Key key) {
        return locked(() -> tombstones.first(key));
    }

    void removeTombstone(Tombstone tombstone) {
        update(() -> tombstones.remove(tombstone));
    }

    /**
     * Drops the keys of a logical cluster, unless it is bound or has tombstones.
     *
     * @param bound is asked under the lock, or the replay for a binding that has just arrived could be dropped
     */
    void discardUnless(String clusterId, BooleanSupplier bound) {
        update(() -> {
            if (!bound.getAsBoolean() && tombstones.pathOf(clusterId) == null) {
                queue.discard(clusterId);
            }
        });
    }

    void reroute(String clusterId) {
        update(() -> queue.reroute(clusterId));
    }

    void rerouteHeld() {
        update(() -> queue.rerouteIf(Route.Held.class::isInstance));
    }

    /** Waits for the version's next key. Null once the version is detached. */
    @Nullable
    Job take(VersionId version) {
        return locked(() -> {
            for (Attached mine = attached.get(version); mine != null; mine = attached.get(version)) {
                WorkQueue.Item item = queue.take(mine.route);
                String path = item == null ? null : pathOf(item.key().cluster());
                if (item == null) {
                    mine.hasWork.awaitUninterruptibly();
                } else if (path == null) {
                    queue.finish(item.key(), new Next.Rest());
                } else {
                    // An interrupt that was meant for the previous reconcile must not reach this one.
                    Thread.interrupted();
                    wakeWorkers();
                    return new Job(begin(mine.version, path, Thread.currentThread()), item);
                }
            }
            return null;
        });
    }

    /** @return false if another worker has taken this one's place */
    boolean finish(Job job, Next next) {
        return locked(() -> {
            end(job.invocation);
            queue.finish(job.item.key(), next);
            wakeWorkers();
            return !job.invocation.replaced;
        });
    }

    /**
     * Starts a handle's call. Null unless the workspace is routed to the version.
     *
     * @param duringDrain whether it may start while that workspace is being handed over
     */
    public @Nullable Invocation beginCall(ControllerVersion<?> version, String path, boolean duringDrain) {
        return locked(() -> {
            Route route = duringDrain ? routing.from().route(path) : routing.route(path);
            return route.equals(new Route.To(version.id())) ? begin(version, path, null) : null;
        });
    }

    public void endCall(Invocation call) {
        update(() -> end(call));
    }

    /** Starts nothing more in the workspaces that {@code next} routes differently. */
    public void pause(Assignment next) {
        switchTo(new Transition(routing.from(), next));
    }

    /** Waits for what runs in those workspaces, and cancels what is left at that {@link System#nanoTime}. */
    public void drain(long deadline) {
        update(() -> {
            try {
                long left = deadline - System.nanoTime();
                while (left > 0 && invocations.stream().anyMatch(this::mustDrain)) {
                    left = invocationEnded.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            invocations.stream()
                    .filter(this::mustDrain)
                    .forEach(late -> cancel(late, Invocation.Cancellation.HANDED_OVER));
        });
    }

    public void commit() {
        switchTo(Transition.settled(routing.to()));
    }

    /**
     * Cancels the reconciles that have run for longer than the limit.
     *
     * @return a version for each reconcile that was cancelled before this call and still runs. It needs a new worker.
     */
    public List<VersionId> enforceDeadline(Duration limit) {
        return locked(() -> {
            List<VersionId> stuck = new ArrayList<>();
            for (Invocation invocation : invocations) {
                if (invocation.worker == null || invocation.replaced) {
                    continue;
                }
                if (invocation.cancelled != null) {
                    invocation.replaced = true;
                    stuck.add(invocation.version.id());
                } else if (System.nanoTime() - invocation.started > limit.toNanos()) {
                    cancel(invocation, Invocation.Cancellation.TIMED_OUT);
                }
            }
            return stuck;
        });
    }

    public Load load() {
        return locked(() -> new Load(
                queue.queued(),
                queue.failing(),
                invocations.stream()
                        .filter(invocation -> invocation.worker != null)
                        .map(invocation -> Duration.ofNanos(System.nanoTime() - invocation.started))
                        .toList()));
    }

    public List<WorkQueue.Status<Route>> statuses() {
        return locked(queue::all);
    }

    public WorkQueue.@Nullable Status<Route> status(Key key) {
        return locked(() -> queue.status(key));
    }

    /** The workspace's path, which tombstones keep after it has unbound. Empty if it is not known. */
    public String lastPathOf(String clusterId) {
        return locked(() -> Objects.requireNonNullElse(pathOf(clusterId), ""));
    }

    private void switchTo(Transition next) {
        update(() -> {
            routing = next;
            queue.rerouteIf(route -> true);
        });
    }

    private Invocation begin(ControllerVersion<?> version, String path, @Nullable Thread worker) {
        Invocation invocation = new Invocation(
                version,
                path,
                worker,
                () -> routing.from().routesTo(version.id(), path)
                        ? context.lease().refusal()
                        : Invocation.Cancellation.HANDED_OVER.reason);
        invocations.add(invocation);
        return invocation;
    }

    private boolean mustDrain(Invocation invocation) {
        // A reconcile that closes its own registration cannot wait for itself.
        return invocation.cancelled == null
                && !routing.to().routesTo(invocation.version.id(), invocation.path)
                && !invocation.equals(Invocation.current());
    }

    private void cancel(Invocation invocation, Invocation.Cancellation why) {
        invocation.cancelled = why;
        if (invocation.worker != null) {
            invocation.worker.interrupt();
        }
        invocationEnded.signalAll();
    }

    private void end(Invocation invocation) {
        invocations.remove(invocation);
        invocationEnded.signalAll();
    }

    /** Like {@link Transition#route}, but holds a workspace whose cache is incomplete. Null to drop its keys. */
    private @Nullable Route routeCluster(String clusterId) {
        String path = pathOf(clusterId);
        Route route = path == null ? UNBOUND : routing.route(path);
        if (route instanceof Route.Elsewhere) {
            tombstones.forget(clusterId);
            return null;
        }
        Attached owner = route instanceof Route.To to ? attached.get(to.version()) : null;
        if (owner == null) {
            return route;
        }
        if (!cluster.binds(clusterId, owner.version.source().export())) {
            return tombstones.pathOf(clusterId) != null ? route : UNBOUND;
        }
        Source pending = cluster.pending(owner.version.sources(), clusterId);
        return pending == null
                ? route
                : new Route.Held("The kind " + pending.resource() + " of the export " + pending.export()
                        + " has not been listed yet, or its claim or endpoint is changing.");
    }

    private @Nullable String pathOf(String clusterId) {
        String path = cluster.pathOf(clusterId);
        return path != null ? path : tombstones.pathOf(clusterId);
    }

    /** Signals one worker of each version that has work; that worker signals the next. */
    private void wakeWorkers() {
        for (Attached each : attached.values()) {
            if (queue.has(each.route)) {
                each.hasWork.signal();
            }
        }
        alarm.set(queue.nextDue());
    }

    private void fireTimers() {
        update(() -> {
            alarm.clear();
            queue.fireTimers();
        });
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            wakeWorkers();
        } finally {
            lock.unlock();
        }
    }

    private <R extends @Nullable Object> R locked(Supplier<R> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
