package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Backoff;
import dev.hotloop.runtime.internal.support.Failures;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Runs one version's keys, one at a time, and turns however a run ends into what the queue does next. */
final class Worker<T> implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(10);
    private static final Ending DONE = new Ending(Run.Outcome.DONE, "", new Next.Rest());

    private record Ending(Run.Outcome outcome, String message, Next next) {}

    private final Version<T> version;
    private final Slot slot;

    Worker(Version<T> version) {
        this.version = version;
        this.slot = version.slot;
    }

    @Override
    public void run() {
        Work.Job job = slot.work.take(version);
        while (job != null) {
            Next next = new Next.Retry(
                    version.plan.backoffMax(), Duration.ZERO, job.activity().echoes());
            boolean needed;
            try {
                next = perform(job);
            } catch (Throwable failure) {
                // Even describing or logging a bundle's exception runs that bundle's code.
                LOG.error(
                        "A run of {} ended in a {}",
                        job.item().key(),
                        failure.getClass().getName());
            } finally {
                Activity.setCurrent(null);
                needed = slot.work.finish(job, next);
            }
            job = needed ? slot.work.take(version) : null;
        }
    }

    private Next perform(Work.Job job) {
        Activity activity = job.activity();
        Instant started = slot.machinery.clock().instant();
        Reconciliation<T> run = new Reconciliation<>(version, job);
        MDC.put("workspace", activity.path);
        MDC.put("object", job.item().key().toString());
        Activity.setCurrent(activity);
        Ending ending;
        try {
            Result result = run.run();
            ending = activity.cut == null ? ended(result) : cutOff(job);
        } catch (Throwable failure) {
            ending = activity.cut == null ? failed(job, failure) : cutOff(job);
        }
        if (run.counts || ending.outcome != Run.Outcome.DONE) {
            slot.history.add(
                    job.item().key(),
                    new Run(
                            slot.name,
                            version.origin.id(),
                            version.origin.version(),
                            run.request,
                            run.cause,
                            started,
                            job.item().waited(),
                            Duration.ofNanos(System.nanoTime() - activity.started),
                            ending.outcome,
                            ending.message,
                            job.item().failures(),
                            run.cause.equals(Slot.CREATED)));
        }
        return ending.next;
    }

    private static Ending ended(Result result) {
        if (result instanceof Result.Refresh refresh) {
            return new Ending(Run.Outcome.REFRESH, "", later(refresh.after(), Wake.replay("refresh")));
        }
        if (result instanceof Result.Waiting waiting) {
            return new Ending(
                    Run.Outcome.WAITING,
                    String.valueOf(waiting.reason()),
                    later(waiting.recheck(), Wake.fresh("recheck")));
        }
        return DONE;
    }

    private static Next later(Duration delay, Wake wake) {
        return new Next.Later(delay.compareTo(SHORTEST_WAIT) < 0 ? SHORTEST_WAIT : delay, wake);
    }

    private Ending cutOff(Work.Job job) {
        if (job.activity().cut == Activity.Cut.HANDED_OVER) {
            return new Ending(
                    Run.Outcome.CANCELLED,
                    "",
                    new Next.Again(Wake.fresh(job.item().cause())));
        }
        String message = "The reconcile took over "
                + slot.machinery.settings().get().reconcile().toSeconds()
                + " s and was interrupted. Return Result.waiting instead of blocking, or raise the setting reconcileSeconds.";
        return retry(job, Run.Outcome.ERROR, message, Duration.ZERO);
    }

    private Ending failed(Work.Job job, Throwable failure) {
        ApiException.Unavailable outage = Failures.outage(failure);
        if (outage != null || failure instanceof ApiException.Fenced) {
            return retry(
                    job,
                    Run.Outcome.OUTAGE,
                    Failures.describe(failure),
                    outage == null ? Duration.ZERO : outage.retryAfter());
        }
        if (job.item().failures() == 0 && !(failure instanceof ApiException)) {
            LOG.info("The controller threw", failure);
        }
        return retry(job, Run.Outcome.ERROR, Failures.describe(failure), Duration.ZERO);
    }

    private Ending retry(Work.Job job, Run.Outcome outcome, String message, Duration atLeast) {
        int failures = job.item().failures() + 1;
        Duration delay = new Backoff(version.plan.backoffBase(), version.plan.backoffMax()).after(failures);
        LOG.warn(
                "{} failed on {} {} ({} in a row) and tries again in {} ms: {}",
                slot.name,
                job.activity().path,
                job.item().key(),
                failures,
                Math.max(delay.toMillis(), atLeast.toMillis()),
                message);
        return new Ending(
                outcome, message, new Next.Retry(delay, atLeast, job.activity().echoes()));
    }
}
