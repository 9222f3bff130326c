package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The reconciles and handles' calls of one controller that run now, and their cancellation. Thread-safe. It shares the
 * scheduler's lock, so that nothing begins in a workspace once a hand-over has paused it.
 */
public final class Invocations {
    private final Lock lock;
    private final Condition ended;
    private final Router router;
    private final Permit lease;
    /** A handle's call has no job. */
    private final Map<Invocation, @Nullable Job> running = new HashMap<>();

    Invocations(Lock lock, Router router, Permit lease) {
        this.lock = lock;
        this.ended = lock.newCondition();
        this.router = router;
        this.lease = lease;
    }

    /** Starts a reconcile on this thread. The caller holds the lock. */
    Job begin(ControllerVersion<?> version, String path, WorkQueue.Item item, Places.Place place) {
        return add(new Job(invocation(version, version.id(), path, Thread.currentThread()), item, place));
    }

    /**
     * Starts a handle's call. Null unless the workspace is routed to the version.
     *
     * @param duringDrain whether it may start while that workspace is being handed over
     */
    public @Nullable Invocation beginCall(ControllerVersion<?> version, String path, boolean duringDrain) {
        return locked(() -> {
            Transition routing = router.routing();
            Route route = duringDrain ? routing.from().route(path) : routing.route(path);
            if (!route.equals(new Route.To(version.id()))) {
                return null;
            }
            Invocation call = invocation(version, version.id(), path, null);
            running.put(call, null);
            return call;
        });
    }

    /**
     * Lets another version run the key of a job whose own run has returned, on this thread. Null if the workspace is being
     * handed over. {@link #end} the loan before the job is finished.
     */
    @Nullable
    Job lend(Job job, ControllerVersion<?> borrower, Wake wake) {
        return locked(() -> {
            Invocation lender = job.invocation();
            Transition routing = router.routing();
            if (!routing.route(lender.path).equals(new Route.To(lender.routedTo))
                    || !routing.to().contains(borrower.id())) {
                return null;
            }
            return add(new Job(
                    invocation(borrower, lender.routedTo, lender.path, Thread.currentThread()),
                    new WorkQueue.Item(
                            job.item().key(), wake, Duration.ZERO, job.item().failures()),
                    null));
        });
    }

    public void end(Invocation invocation) {
        update(() -> {
            running.remove(invocation);
            ended.signalAll();
        });
    }

    List<Job> jobs() {
        return locked(() -> running.values().stream().filter(Objects::nonNull).toList());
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

    /** Waits for what runs in the paused workspaces, and cancels what is left at that {@link System#nanoTime}. */
    public void drain(long deadline) {
        update(() -> {
            try {
                long left = deadline - System.nanoTime();
                while (left > 0 && running.keySet().stream().anyMatch(this::mustDrain)) {
                    left = ended.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            running.keySet().stream()
                    .filter(this::mustDrain)
                    .forEach(late -> cancel(late, Invocation.Cancellation.HANDED_OVER));
        });
    }

    /** The caller holds the lock. */
    void cancel(Invocation invocation, Invocation.Cancellation why) {
        invocation.cancelled = why;
        if (invocation.worker != null) {
            invocation.worker.interrupt();
        }
        ended.signalAll();
    }

    private Job add(Job job) {
        running.put(job.invocation(), job);
        return job;
    }

    private Invocation invocation(
            ControllerVersion<?> version, VersionId routedTo, String path, @Nullable Thread worker) {
        return new Invocation(
                version,
                routedTo,
                path,
                worker,
                () -> router.routing().from().routesTo(routedTo, path)
                        ? lease.refusal()
                        : Invocation.Cancellation.HANDED_OVER.reason);
    }

    private boolean mustDrain(Invocation invocation) {
        Assignment next = router.routing().to();
        // A reconcile that closes its own registration cannot wait for itself.
        return invocation.cancelled == null
                && !(next.routesTo(invocation.routedTo, invocation.path) && next.contains(invocation.version.id()))
                && !invocation.equals(Invocation.current());
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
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
