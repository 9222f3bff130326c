package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.ApiResource;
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
import dev.hotloop.runtime.internal.support.Recent;
import dev.hotloop.runtime.internal.topology.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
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
    /** For how many Leases a deletion in another host's workspace is kept. A failover takes little more than one. */
    private static final int SPARE_LEASES = 4;

    record Job(Invocation invocation, WorkQueue.Item item, WorkerPool pool, Places.Place place) {}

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
    private final Condition invocationEnded = lock.newCondition();
    private final WorkQueue<Line> queue;
    private final Alarm keysDue;
    private final Alarm placesFree;
    private final Tombstones tombstones = new Tombstones();
    /** By UID, the version in which `gone` was told of each recent deletion. */
    final Recent<Long, ApiResource> toldDeleted = new Recent<>(() -> 1000);

    private final Set<Invocation> invocations = new HashSet<>();
    private final Map<Invocation, Job> jobs = new HashMap<>();
    private final Map<VersionId, WorkerPool> attached = new HashMap<>();
    private final RunTimes runTimes = new RunTimes();
    /** By path, the logical clusters whose keys are held until a scope answers. */
    private final Map<String, Set<String>> undecided = new HashMap<>();

    private volatile boolean oneWorkspace;
    private volatile Transition routing = Transition.settled(Assignment.NOTHING);

    public Scheduler(String controller, DispatchContext context) {
        this.context = context;
        this.cluster = context.cluster();
        this.keysDue = new Alarm(context.timers(), context.nanos(), this::fireTimers);
        this.placesFree = new Alarm(context.timers(), System::nanoTime, this::fireTimers);
        this.queue = new WorkQueue<>(
                this::lineOf, context.nanos(), () -> context.observers().tell(observer -> observer.queued(controller)));
    }

    /** Takes no lock. */
    public Transition routing() {
        return routing;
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
        Tombstone tombstone = locked(() -> tombstones.hasRoomFor(whole)) ? whole : whole.trimmed();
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

    @Nullable
    Tombstone oldestTombstone(Key key) {
        return locked(() -> tombstones.first(key));
    }

    boolean isSpare(Tombstone tombstone) {
        return locked(() -> tombstones.isSpare(tombstone));
    }

    void expireSpares(Duration age) {
        update(() -> tombstones.expireSpares(age, routing.to().disabledIn()));
    }

    void goneFailed(String cluster) {
        update(() -> tombstones.failed(cluster));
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

    /** Routes the held keys of the path again, now that an {@code inWorkspaces} test has answered for it. */
    public void scopeAnswered(String path) {
        update(() -> Objects.requireNonNullElse(undecided.remove(path), Set.<String>of())
                .forEach(queue::reroute));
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
            String clusterId = job.item.key().cluster();
            long now = System.nanoTime();
            end(job.invocation);
            jobs.remove(job.invocation);
            job.pool.places.release(job.place);
            runTimes.add(clusterId, now - job.invocation.started, now);
            queue.finish(job.item.key(), next);
            updateTier(clusterId);
            return startNext(job.pool.version.id());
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
            return route.equals(new Route.To(version.id())) ? begin(version, version.id(), path, null) : null;
        });
    }

    public void endCall(Invocation call) {
        update(() -> end(call));
    }

    /**
     * Lets another version run the key of a job whose own run has returned, on this thread. Null if the workspace is being
     * handed over. Call {@link #endLoan} before the job is finished.
     */
    @Nullable
    Job lend(Job job, ControllerVersion<?> borrower, Wake wake) {
        return locked(() -> {
            Invocation lender = job.invocation;
            if (!routing.route(lender.path).equals(new Route.To(lender.routedTo))
                    || !routing.to().contains(borrower.id())) {
                return null;
            }
            Invocation loan = begin(borrower, lender.routedTo, lender.path, Thread.currentThread());
            // The place stays the lender's.
            loan.abandoned = true;
            WorkQueue.Item item = new WorkQueue.Item(job.item.key(), wake, Duration.ZERO, job.item.failures());
            Job lent = new Job(loan, item, job.pool, job.place);
            jobs.put(loan, lent);
            return lent;
        });
    }

    void endLoan(Job lent) {
        update(() -> {
            end(lent.invocation);
            jobs.remove(lent.invocation);
        });
    }

    List<Job> jobs() {
        return locked(() -> List.copyOf(jobs.values()));
    }

    void stopHung(Invocation invocation) {
        update(() -> {
            if (invocation.cancelled == null && !invocation.returned) {
                cancel(invocation, Invocation.Cancellation.HUNG);
            }
        });
    }

    /** Refuses the run's delete, and its further writes. */
    void stopDelete(Invocation invocation, String target) {
        update(() -> {
            if (invocation.cancelled == null) {
                invocation.stoppedDelete = target;
                invocation.cancelled = Invocation.Cancellation.DELETES;
            }
        });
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
     * Cancels the reconciles that have run for longer than the limit, and frees the places of those that were cancelled
     * before this call and still run. To be called about once a second.
     */
    public void enforceDeadline(Duration limit) {
        countWorkspaces();
        expireSpares(context.settings().get().lease().multipliedBy(SPARE_LEASES));
        update(() -> {
            long now = System.nanoTime();
            for (Job job : jobs.values()) {
                Invocation invocation = job.invocation;
                if (invocation.cancelled == null) {
                    if (now - invocation.started > limit.toNanos()) {
                        cancel(invocation, Invocation.Cancellation.TIMED_OUT);
                    }
                } else if (!invocation.abandoned) {
                    invocation.abandoned = true;
                    job.pool.places.abandon(job.place);
                    runTimes.add(job.item.key().cluster(), now - invocation.started, now);
                    updateTier(job.item.key().cluster());
                }
            }
            runTimes.expire(now, clusterId -> pathOf(clusterId) == null).forEach(this::updateTier);
        });
    }

    /** Each workspace that has work or has had some, in no order. */
    public List<WorkspaceLoad> workspaceLoads() {
        return locked(() -> {
            long now = System.nanoTime();
            Map<String, Long> running = new HashMap<>();
            jobs.values()
                    .forEach(job -> running.merge(job.item.key().cluster(), now - job.invocation.started, Math::max));
            Map<String, Duration> waiting = queue.longestWaits(line -> line.route() instanceof Route.To);
            Set<String> all = new HashSet<>(runTimes.clusters());
            all.addAll(running.keySet());
            all.addAll(waiting.keySet());
            return all.stream()
                    .map(id -> new WorkspaceLoad(
                            id,
                            Objects.requireNonNullElse(pathOf(id), ""),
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
                jobs.keySet().stream()
                        .map(invocation -> Duration.ofNanos(System.nanoTime() - invocation.started))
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
        return locked(() -> Objects.requireNonNullElse(pathOf(clusterId), ""));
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
            String path = pathOf(clusterId);
            if (path == null) {
                queue.finish(item.key(), new Next.Rest());
            } else {
                // An interrupt that was meant for the previous reconcile must not reach this one.
                Thread.interrupted();
                Invocation invocation = begin(pool.version, pool.version.id(), path, Thread.currentThread());
                job = new Job(invocation, item, pool, pool.places.take(clusterId, invocation.started));
                jobs.put(invocation, job);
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
        Route route = routeCluster(clusterId);
        return route == null ? null : lineOf(clusterId, route);
    }

    private Line lineOf(String clusterId, Route route) {
        WorkerPool pool = route instanceof Route.To to ? attached.get(to.version()) : null;
        return new Line(route, pool == null ? Tier.FULL : pool.places.tierOf(clusterId, runTimes.tierOf(clusterId)));
    }

    private void switchTo(Transition next) {
        update(() -> {
            routing = next;
            queue.rerouteIf(route -> true);
            tombstones
                    .takeOver(path -> !next.from().route(path).equals(Assignment.OTHER_HOST))
                    .forEach(key -> queue.add(key, Wake.fresh("deleted before this host took over")));
        });
    }

    private Invocation begin(ControllerVersion<?> version, VersionId routedTo, String path, @Nullable Thread worker) {
        Invocation invocation = new Invocation(
                version,
                routedTo,
                path,
                worker,
                () -> routing.from().routesTo(routedTo, path)
                        ? context.lease().refusal()
                        : Invocation.Cancellation.HANDED_OVER.reason);
        invocations.add(invocation);
        return invocation;
    }

    private boolean mustDrain(Invocation invocation) {
        // A reconcile that closes its own registration cannot wait for itself.
        return invocation.cancelled == null
                && !(routing.to().routesTo(invocation.routedTo, invocation.path)
                        && routing.to().contains(invocation.version.id()))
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
        if (path != null && route.equals(Assignment.UNDECIDED)) {
            undecided.computeIfAbsent(path, same -> new HashSet<>()).add(clusterId);
        }
        if (route instanceof Route.Elsewhere) {
            if (route.equals(Assignment.OTHER_HOST)) {
                tombstones.standBy(clusterId);
            } else {
                tombstones.forget(clusterId);
            }
            return null;
        }
        WorkerPool owner = route instanceof Route.To to ? attached.get(to.version()) : null;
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
