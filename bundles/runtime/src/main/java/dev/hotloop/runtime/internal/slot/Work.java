package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.slot.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A controller's queued and running work, and who may have it. Thread-safe: one lock covers all of it. That lock is
 * taken under a store's, so no store is called while it is held.
 */
final class Work {
    static final Route MOVING = new Route.Held("It is being handed over.");
    static final Route UNBOUND = new Route.Held("The workspace's binding is not complete, or has no path yet.");

    record Job(Activity activity, WorkQueue.Item item) {}

    private final Machinery machinery;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition activityEnded = lock.newCondition();
    private final WorkQueue<Route> queue;
    private final Tombstones tombstones = new Tombstones();
    private final Set<Activity> activities = new HashSet<>();
    private volatile Assignment current = Assignment.NOTHING;
    /** Differs from {@link #current} during a hand-over. */
    private volatile Assignment next = Assignment.NOTHING;

    private @Nullable Future<?> alarm;
    private long alarmAt;

    Work(String controller, Machinery machinery) {
        this.machinery = machinery;
        this.queue = new WorkQueue<>(
                this::laneRoute,
                System::nanoTime,
                () -> machinery.observers().tell(observer -> observer.queued(controller)));
    }

    Assignment current() {
        return current;
    }

    Assignment next() {
        return next;
    }

    Condition newCondition() {
        return lock.newCondition();
    }

    /** Where the workspace's work goes at this moment. Takes no lock. */
    Route route(String path) {
        Assignment now = current;
        Assignment then = next;
        Route route = now.route(path);
        return now.equals(then) || route.equals(then.route(path)) ? route : MOVING;
    }

    void add(Key key, Wake wake) {
        change(() -> queue.add(key, wake));
    }

    void addAll(Collection<Key> keys, Wake wake) {
        change(() -> keys.forEach(key -> queue.add(key, wake)));
    }

    void bury(Tombstone tombstone, Wake wake) {
        change(() -> {
            tombstones.add(tombstone);
            queue.reroute(tombstone.last().key().cluster());
            queue.add(tombstone.last().key(), wake);
        });
    }

    /**
     * Drops the keys of a cluster that is no workspace of this controller, unless objects there have gone.
     *
     * @param bound is asked under the lock, or the replay for a binding that has just arrived could be dropped
     */
    void abandon(String cluster, BooleanSupplier bound) {
        change(() -> {
            if (!bound.getAsBoolean() && tombstones.pathOf(cluster) == null) {
                queue.discard(cluster);
            }
        });
    }

    @Nullable
    Tombstone tombstone(Key key) {
        return locked(() -> tombstones.first(key));
    }

    void told(Tombstone tombstone) {
        change(() -> tombstones.remove(tombstone));
    }

    void reroute(String cluster) {
        change(() -> queue.reroute(cluster));
    }

    void rerouteHeld() {
        change(() -> queue.rerouteIf(Route.Held.class::isInstance));
    }

    <R> R inspect(Function<WorkQueue<Route>, R> question) {
        return locked(() -> question.apply(queue));
    }

    WorkQueue.@Nullable Status<Route> status(Key key) {
        return locked(() -> queue.status(key));
    }

    /** Empty if it is not known. */
    String path(String cluster) {
        return locked(() -> Objects.requireNonNullElse(pathOf(cluster), ""));
    }

    List<Duration> runningFor() {
        return locked(() -> activities.stream()
                .filter(activity -> activity.worker != null)
                .map(activity -> Duration.ofNanos(System.nanoTime() - activity.started))
                .toList());
    }

    /** Waits for the version's next key. Null once the version is closed. */
    @Nullable
    Job take(Version<?> version) {
        lock.lock();
        try {
            while (!version.closed) {
                WorkQueue.Item item = queue.take(version.route);
                String path = item == null ? null : pathOf(item.key().cluster());
                if (item == null) {
                    version.hasWork.awaitUninterruptibly();
                } else if (path == null) {
                    queue.finish(item.key(), new Next.Rest());
                } else {
                    Activity activity = new Activity(version, path, Thread.currentThread());
                    activities.add(activity);
                    Thread.interrupted();
                    wake();
                    return new Job(activity, item);
                }
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** @return false if another worker has taken this one's place */
    boolean finish(Job job, Next then) {
        return locked(() -> {
            end(job.activity);
            queue.finish(job.item.key(), then);
            wake();
            return !job.activity.replaced;
        });
    }

    /**
     * Starts a handle's call, if the version has the workspace.
     *
     * @param duringDrain whether it may start while that workspace is being handed over
     */
    @Nullable
    Activity enter(Version<?> version, String path, boolean duringDrain) {
        return locked(() -> {
            if (!version.route.equals(duringDrain ? current.route(path) : route(path))) {
                return null;
            }
            Activity call = new Activity(version, path, null);
            activities.add(call);
            return call;
        });
    }

    void leave(Activity call) {
        change(() -> end(call));
    }

    /** Starts nothing more in the workspaces that will change hands. */
    void begin(Assignment target) {
        change(() -> {
            next = target;
            queue.rerouteIf(route -> true);
        });
    }

    /** Waits for what runs in those workspaces, and cuts off what is left at the deadline. */
    void drain(long deadline) {
        change(() -> {
            try {
                long left = deadline - System.nanoTime();
                while (left > 0 && activities.stream().anyMatch(this::inTheWay)) {
                    left = activityEnded.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            activities.stream().filter(this::inTheWay).forEach(activity -> cut(activity, Activity.Cut.HANDED_OVER));
        });
    }

    void commit() {
        change(() -> {
            current = next;
            queue.rerouteIf(route -> true);
        });
    }

    /** Cuts off reconciles that are over the limit. One that has not ended by the next call gets a stand-in worker. */
    void enforce(Duration limit) {
        change(() -> {
            for (Activity activity : activities) {
                if (activity.worker == null || activity.replaced) {
                    continue;
                }
                if (activity.cut != null && !activity.version.closed) {
                    activity.replaced = true;
                    activity.version.addWorker();
                } else if (activity.cut == null && System.nanoTime() - activity.started > limit.toNanos()) {
                    cut(activity, Activity.Cut.TIMED_OUT);
                }
            }
        });
    }

    /** Lets the idle workers of a closed version end. */
    void dismiss(Version<?> version) {
        change(version.hasWork::signalAll);
    }

    private boolean inTheWay(Activity activity) {
        // A reconcile that closes its own registration cannot wait for itself.
        return activity.cut == null
                && !next.gives(activity.version, activity.path)
                && !activity.equals(Activity.current());
    }

    private void cut(Activity activity, Activity.Cut why) {
        activity.cut = why;
        if (activity.worker != null) {
            activity.worker.interrupt();
        }
        activityEnded.signalAll();
    }

    private void end(Activity activity) {
        activities.remove(activity);
        activityEnded.signalAll();
    }

    private @Nullable Route laneRoute(String cluster) {
        String path = pathOf(cluster);
        Route route = path == null ? UNBOUND : route(path);
        if (route instanceof Route.Elsewhere) {
            tombstones.forget(cluster);
            return null;
        }
        if (route instanceof Route.To to) {
            Workspace workspace = machinery.topology().directory().inCluster(cluster);
            boolean bound = workspace != null
                    && workspace.endpoints().containsKey(to.version().source.export());
            Source pending = bound ? machinery.topology().pending(to.version().sources, workspace) : null;
            if (pending != null) {
                return new Route.Held("The kind " + pending.resource() + " of the export " + pending.export()
                        + " has not been listed yet.");
            }
            return bound || tombstones.pathOf(cluster) != null ? route : UNBOUND;
        }
        return route;
    }

    private @Nullable String pathOf(String cluster) {
        Workspace workspace = machinery.topology().directory().inCluster(cluster);
        return workspace != null ? workspace.path() : tombstones.pathOf(cluster);
    }

    /** Wakes a worker of each version that has work, and sets the alarm for the next timer. */
    private void wake() {
        for (Version<?> version : current.versions().values()) {
            if (queue.has(version.route)) {
                version.hasWork.signal();
            }
        }
        OptionalLong due = queue.nextDue();
        if (alarm != null && (due.isEmpty() || due.getAsLong() - alarmAt < 0)) {
            alarm.cancel(false);
            alarm = null;
        }
        if (alarm == null && due.isPresent()) {
            alarmAt = due.getAsLong();
            alarm = machinery.timers().schedule(this::ring, alarmAt - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private void ring() {
        change(() -> {
            if (alarm != null) {
                alarm.cancel(false);
                alarm = null;
            }
            queue.fireTimers();
        });
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            wake();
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
