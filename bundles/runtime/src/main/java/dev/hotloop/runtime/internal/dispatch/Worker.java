package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.queue.Next;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Runs one version's keys for as long as one may start, and tells the queue what to do with each next.
 *
 * @param comparisons gives the controller's comparison while a version of it is on trial
 */
public record Worker(
        ControllerVersion<?> version,
        Scheduler scheduler,
        RunHistory history,
        DispatchContext context,
        Supplier<@Nullable Comparison> comparisons)
        implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(10);
    private static final RunResult DONE = new RunResult(Run.Outcome.DONE, "", new Next.Rest());

    private record RunResult(Run.Outcome kind, String message, Next next) {}

    @Override
    public void run() {
        Job job = scheduler.take(version.id());
        while (job != null) {
            Next next = new Next.Retry(
                    version.spec().backoffMax(), Duration.ZERO, job.invocation().writes());
            try {
                Comparison comparison = comparisons.get();
                next = perform(job, comparison);
                if (comparison != null) {
                    next = lendIfDue(job, comparison, next);
                }
            } catch (Throwable failure) {
                // Even describing or logging a bundle's exception runs that bundle's code.
                LOG.error(
                        "A run of {} ended in a {}",
                        job.item().key(),
                        failure.getClass().getName());
            } finally {
                Invocation.setCurrent(null);
                job = scheduler.finish(job, next);
            }
        }
    }

    /** The key stays this worker's while an earlier version runs it, on a thread of that version. */
    private Next lendIfDue(Job job, Comparison comparison, Next next) {
        Key key = job.item().key();
        Next after = next;
        ControllerVersion<?> last = null;
        for (ControllerVersion<?> earlier = comparison.borrower(key);
                earlier != null && !earlier.equals(last);
                earlier = comparison.borrower(key)) {
            Worker borrower = new Worker(earlier, scheduler, history, context, comparisons);
            // Unlike Thread.join, this ignores an interrupt that was meant for the run before.
            CompletableFuture.runAsync(
                            () -> borrower.borrow(job, comparison),
                            body -> borrower.version.startThread("worker", body))
                    .join();
            after = comparison.afterLoan(key, next);
            last = earlier;
        }
        return after;
    }

    private void borrow(Job job, Comparison comparison) {
        Job lent = scheduler.invocations().lend(job, version, Comparison.WAKE);
        if (lent != null) {
            try {
                perform(lent, comparison);
            } finally {
                scheduler.invocations().end(lent.invocation());
            }
        }
    }

    private Next perform(Job job, @Nullable Comparison comparison) {
        Invocation invocation = job.invocation();
        if (comparison != null) {
            comparison.begin(job);
        }
        Instant started = context.clock().instant();
        Reconciliation<?> run = new Reconciliation<>(version, scheduler.tombstones(), job, context);
        MDC.put("workspace", invocation.path);
        MDC.put("object", job.item().key().toString());
        Invocation.setCurrent(invocation);
        RunResult outcome;
        try {
            Result result = run.run();
            outcome = invocation.cancelled == null ? returned(result) : cancelled(job);
        } catch (Throwable failure) {
            outcome = invocation.cancelled == null ? failed(job, failure) : cancelled(job);
        }
        invocation.returned = true;
        if (run.called || outcome.kind != Run.Outcome.DONE) {
            history.add(
                    job.item().key(),
                    new Run(
                            version.spec().name(),
                            version.origin().id(),
                            version.origin().version(),
                            run.request,
                            run.wake.cause(),
                            started,
                            job.item().waited(),
                            Duration.ofNanos(System.nanoTime() - invocation.started),
                            outcome.kind,
                            outcome.message,
                            job.item().failures(),
                            run.wake.type() == Wake.Type.CREATED));
        }
        return comparison == null || !run.permitted
                ? outcome.next
                : comparison.end(job, outcome.kind, outcome.message, run.called, outcome.next);
    }

    private static RunResult returned(Result result) {
        if (result instanceof Result.Refresh refresh) {
            return new RunResult(Run.Outcome.REFRESH, "", later(refresh.after(), Wake.replay("refresh")));
        }
        if (result instanceof Result.Waiting waiting) {
            return new RunResult(
                    Run.Outcome.WAITING,
                    String.valueOf(waiting.reason()),
                    later(waiting.recheck(), Wake.fresh("recheck")));
        }
        return DONE;
    }

    private static Next later(Duration delay, Wake wake) {
        return new Next.Later(delay.compareTo(SHORTEST_WAIT) < 0 ? SHORTEST_WAIT : delay, wake);
    }

    private RunResult cancelled(Job job) {
        if (job.invocation().cancelled == Invocation.Cancellation.HANDED_OVER) {
            return new RunResult(
                    Run.Outcome.CANCELLED, "", new Next.Again(job.item().wake().again()));
        }
        if (job.invocation().cancelled == Invocation.Cancellation.DELETES) {
            String message = "It may not delete " + job.invocation().stoppedDelete + " yet: "
                    + job.invocation().refusal();
            return retry(job, Run.Outcome.CANCELLED, message, Duration.ZERO);
        }
        if (job.invocation().cancelled == Invocation.Cancellation.HUNG) {
            return retry(
                    job,
                    Run.Outcome.ERROR,
                    "It was interrupted: " + job.invocation().refusal(),
                    Duration.ZERO);
        }
        String message = "The reconcile took over "
                + context.settings().get().reconcile().toSeconds()
                + " s and was interrupted. Return Result.waiting instead of blocking, or raise the setting reconcileSeconds.";
        return retry(job, Run.Outcome.ERROR, message, Duration.ZERO);
    }

    private RunResult failed(Job job, Throwable failure) {
        if (Failures.isTerminal(failure)) {
            String message = Failures.describe(failure);
            LOG.warn(
                    "{} failed on {} {} and does not try again: {}",
                    version.spec().name(),
                    job.invocation().path,
                    job.item().key(),
                    message);
            return new RunResult(
                    Run.Outcome.ERROR,
                    message,
                    new Next.Retry(Next.NEVER, Duration.ZERO, job.invocation().writes()));
        }
        ApiException.Unavailable outage = Failures.outage(failure);
        if (outage != null || Failures.isFenced(failure)) {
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

    private RunResult retry(Job job, Run.Outcome outcome, String message, Duration atLeast) {
        int failures = job.item().failures() + 1;
        Duration delay = version.backoff().after(failures);
        LOG.warn(
                "{} failed on {} {} ({} in a row) and tries again in {} ms: {}",
                version.spec().name(),
                job.invocation().path,
                job.item().key(),
                failures,
                Math.max(delay.toMillis(), atLeast.toMillis()),
                message);
        return new RunResult(
                outcome,
                message,
                new Next.Retry(delay, atLeast, job.invocation().writes()));
    }
}
