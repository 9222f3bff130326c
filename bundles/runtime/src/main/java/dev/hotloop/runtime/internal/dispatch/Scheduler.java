package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.dispatch.Places.Tier;
import dev.hotloop.runtime.internal.dispatch.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.dispatch.WorkerPool.Line;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.topology.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands one controller's queued keys to the workers of the version that each workspace is routed to. It outlives
 * the versions.
 *
 * <p>Thread-safe: one lock covers the queue, the pools, the {@link Router} and the {@link Invocations}. Events arrive
 * under a store's lock, so no store is called while this lock is held.
 *
 * <p>A hand-over calls {@link #pause}, {@link Invocations#drain} and {@link #commit}, in that order.
 */
public final class Scheduler {
    /** For how many Leases a deletion in another host's workspace is kept. A failover takes little more than one. */
    private static final int SPARE_LEASES = 4;

    /** @param runningFor the age of each reconcile that runs now */
    public record Load(int queued, int failing, List<Duration> runningFor) {}

    /**
     * One workspace's work. A duration is zero where there is nothing to measure.
     *
     * @param oldestWaiting of the keys that wait for a worker; those that are held, as when disabled, do not count
     * @param lastRun how long its last reconcile took. A slow one is forgotten after ten times its length.
     */
    public record WorkspaceLoad(
            String cluster, String path, Duration oldestRunning, Duration oldestWaiting, Duration lastRun) {}

    private final DispatchContext context;
    private final ClusterView cluster;
    private final ReentrantLock lock = new ReentrantLock();
    private final WorkQueue<Line> queue;
    private final Alarm keysDue;
    private final Alarm placesFree;
    private final Map<VersionId, WorkerPool> attached = new HashMap<>();
    private final RunTimes runTimes = new RunTimes();
    private final Tombstones tombstones;
    private final Router router;
    private final Invocations invocations;

    private volatile boolean oneWorkspace;

    public Scheduler(String controller, DispatchContext context) {
        this.context = context;
        this.cluster = context.cluster();
        this.tombstones = new Tombstones(context.nanos());
        this.router = new Router(cluster, tombstones, id -> {
            WorkerPool pool = attached.get(id);
            return pool == null ? null : pool.version;
        });
        this.invocations = new Invocations(lock, router, context.lease());
        this.keysDue = new Alarm(context.timers(), context.nanos(), this::fireTimers);
        this.placesFree = new Alarm(context.timers(), System::nanoTime, this::fireTimers);
        this.queue = new WorkQueue<>(
                this::lineOf, context.nanos(), () -> context.observers().tell(observer -> observer.queued(controller)));
    }

    /** Takes no lock. */
    public Transition routing() {
        return router.routing();
    }

    public Invocations invocations() {
        return invocations;
    }

    Tombstones tombstones() {
        return tombstones;
    }

    /**
     * Call this before an assignment names the version.
     *
     * @param worker is run on one of the version's threads when a key may start, and must call {@link #take}
     */
    public void attach(ControllerVersion<?> version, Runnable worker) {
        countWorkspaces();
        update(() -> attached.put(version.id(), new WorkerPool(version, worker)));
    }

    /** Ends the version's workers, each as soon as it is idle. */
    public void detach(VersionId version) {
        update(() -> {
            WorkerPool leaving = attached.remove(version);
            if (leaving != null) {
                leaving.close();
            }
        });
    }

    public void enqueue(Key key, Wake wake) {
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

    void addTombstone(Tombstone whole, Wake wake) {
        Key key = whole.last().key();
        Tombstone tombstone = tombstones.hasRoomFor(whole) ? whole : whole.trimmed();
        update(() -> {
            // Skip `gone` if the object was never reconciled: its key has a tombstone, or is still queued as new.
            // While `gone` fails, reconciled objects are skipped too, or one tenant's churn would fill the heap.
            if (tombstones.isFull(key.cluster())
                    && (tombstones.isStuck(key.cluster())
                            || tombstones.first(key) != null
                            || queue.withdrawIfNew(key))) {
                return;
            }
            tombstones.add(tombstone);
            queue.reroute(key.cluster());
            queue.add(key, wake);
        });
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

    /** Routes the held keys of the path again, now that an {@code inWorkspaces} test has answered for it. */
    public void scopeAnswered(String path) {
        update(() -> router.answered(path).forEach(queue::reroute));
    }

    void rerouteHeld() {
        update(() -> queue.rerouteIf(line -> line.route() instanceof Route.Held));
    }

    /** A worker's first job. Null if none may start. */
    @Nullable
    Job take(VersionId version) {
        return locked(() -> {
            WorkerPool pool = attached.get(version);
            if (pool != null) {
                pool.workerStarted();
            }
            return startNext(version);
        });
    }

    /** Ends the job, and gives its worker the next. Null if none may start. */
    @Nullable
    Job finish(Job job, Next next) {
        return locked(() -> {
            Key key = job.item().key();
            long now = System.nanoTime();
            invocations.end(job.invocation());
            Objects.requireNonNull(job.place()).release();
            runTimes.add(key.cluster(), now - job.invocation().started, now);
            queue.finish(key, next);
            updateTier(key.cluster());
            return startNext(job.invocation().version.id());
        });
    }

    /** Starts nothing more in the workspaces that {@code next} routes differently. */
    public void pause(Assignment next) {
        switchTo(new Transition(routing().from(), next));
    }

    public void commit() {
        switchTo(Transition.settled(routing().to()));
    }

    /**
     * Cancels the reconciles that have run for longer than the limit, and frees the places of those that were cancelled
     * before this call and still run. To be called about once a second.
     */
    public void enforceDeadline(Duration limit) {
        countWorkspaces();
        tombstones.expireSpares(
                context.settings().get().lease().multipliedBy(SPARE_LEASES),
                routing().to().disabledIn());
        update(() -> {
            long now = System.nanoTime();
            for (Job job : invocations.jobs()) {
                Invocation invocation = job.invocation();
                Places.Place place = job.place();
                if (invocation.cancelled == null) {
                    if (now - invocation.started > limit.toNanos()) {
                        invocations.cancel(invocation, Invocation.Cancellation.TIMED_OUT);
                    }
                } else if (place != null && place.abandon()) {
                    runTimes.add(job.item().key().cluster(), now - invocation.started, now);
                    updateTier(job.item().key().cluster());
                }
            }
            runTimes.expire(now, clusterId -> router.pathOf(clusterId) == null).forEach(this::updateTier);
        });
    }

    /** Each workspace that has work or has had some, in no order. */
    public List<WorkspaceLoad> workspaceLoads() {
        return locked(() -> {
            long now = System.nanoTime();
            Map<String, Long> running = new HashMap<>();
            invocations
                    .jobs()
                    .forEach(job ->
                            running.merge(job.item().key().cluster(), now - job.invocation().started, Math::max));
            Map<String, Duration> waiting = queue.longestWaits(line -> line.route() instanceof Route.To);
            Set<String> all = new HashSet<>(runTimes.clusters());
            all.addAll(running.keySet());
            all.addAll(waiting.keySet());
            return all.stream()
                    .map(id -> new WorkspaceLoad(
                            id,
                            Objects.requireNonNullElse(router.pathOf(id), ""),
                            Duration.ofNanos(running.getOrDefault(id, 0L)),
                            waiting.getOrDefault(id, Duration.ZERO),
                            runTimes.lastIn(id)))
                    .toList();
        });
    }

    public Load load() {
        return locked(() -> new Load(
                queue.queued(),
                queue.failing(),
                invocations.jobs().stream()
                        .map(job -> Duration.ofNanos(System.nanoTime() - job.invocation().started))
                        .toList()));
    }

    public List<WorkQueue.Status<Route>> statuses() {
        return locked(queue::all).stream()
                .map(status -> status.map(Line::route))
                .toList();
    }

    public WorkQueue.@Nullable Status<Route> status(Key key) {
        WorkQueue.Status<Line> status = locked(() -> queue.status(key));
        return status == null ? null : status.map(Line::route);
    }

    /** The workspace's path, which tombstones keep after it has unbound. Empty if it is not known. */
    public String lastPathOf(String clusterId) {
        return locked(() -> Objects.requireNonNullElse(router.pathOf(clusterId), ""));
    }

    private void countWorkspaces() {
        oneWorkspace = cluster.workspaces().size() <= 1;
    }

    private @Nullable Job startNext(VersionId version) {
        WorkerPool pool = attached.get(version);
        Job job = null;
        while (pool != null && job == null) {
            Line line = startable(pool);
            if (line == null) {
                break;
            }
            pool.served(line);
            WorkQueue.Item item = Objects.requireNonNull(queue.take(line));
            String clusterId = item.key().cluster();
            String path = router.pathOf(clusterId);
            if (path == null) {
                queue.finish(item.key(), new Next.Rest());
            } else {
                // An interrupt that was meant for the previous reconcile must not reach this one.
                Thread.interrupted();
                job = invocations.begin(pool.version, path, item, pool.places.take(clusterId, System.nanoTime()));
                updateTier(clusterId);
            }
        }
        wakeWorkers();
        return job;
    }

    private @Nullable Line startable(WorkerPool pool) {
        // The count of workspaces can be a second old.
        boolean alone = oneWorkspace && runTimes.clusters().size() <= 1;
        return pool.next(line -> queue.has(line) && pool.places.admits(line.tier(), alone, System.nanoTime()));
    }

    private void updateTier(String clusterId) {
        queue.changeRoute(clusterId, line -> lineOf(clusterId, line.route()));
    }

    private @Nullable Line lineOf(String clusterId) {
        Route route = router.route(clusterId);
        return route == null ? null : lineOf(clusterId, route);
    }

    private Line lineOf(String clusterId, Route route) {
        WorkerPool pool = route instanceof Route.To to ? attached.get(to.version()) : null;
        return new Line(route, pool == null ? Tier.FULL : pool.places.tierOf(clusterId, runTimes.tierOf(clusterId)));
    }

    private void switchTo(Transition next) {
        update(() -> {
            router.switchTo(next);
            queue.rerouteIf(route -> true);
            tombstones
                    .takeOver(path -> !next.from().route(path).equals(Assignment.OTHER_HOST))
                    .forEach(key -> queue.add(key, Wake.fresh("deleted before this host took over")));
        });
    }

    /** Starts a worker of each version that may start a key, and sets the alarms for when time alone changes that. */
    private void wakeWorkers() {
        OptionalLong due = OptionalLong.empty();
        for (WorkerPool pool : attached.values()) {
            if (startable(pool) != null) {
                pool.startWorker();
            } else if (pool.next(queue::has) != null) {
                OptionalLong release = pool.places.nextRelease();
                if (release.isPresent() && (due.isEmpty() || release.getAsLong() - due.getAsLong() < 0)) {
                    due = release;
                }
            }
        }
        placesFree.set(due);
        keysDue.set(queue.nextDue());
    }

    /** Queues the keys that have fallen due. */
    public void fireTimers() {
        update(() -> {
            keysDue.clear();
            placesFree.clear();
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
