package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that makes changes, one at a time. Thread-safe. */
final class DeployExecutor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeployExecutor.class);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);
    private static final Duration CALLER_STOPS_WITHIN = Duration.ofMinutes(1);

    @FunctionalInterface
    interface Job {
        void run() throws Exception;
    }

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread made = new Thread(work, "hotloop-deployer");
        made.setDaemon(true);
        return made;
    });

    /** A job that keeps failing in the same way is reported once. Used only on the thread. */
    private String lastWarning = "";

    /**
     * Waits for the work's result. If the deployer stops meanwhile, this waits to be interrupted: the caller
     * depends on the deployer's classes and is about to stop too, and the change itself has not failed.
     */
    <T> T call(Callable<T> work) throws InterruptedException {
        Future<T> result;
        try {
            result = thread.submit(work);
        } catch (RejectedExecutionException e) {
            throw stopped();
        }
        try {
            return result.get();
        } catch (CancellationException e) {
            throw stopped();
        } catch (ExecutionException e) {
            if (thread.isShutdown()) {
                throw stopped();
            }
            if (e.getCause() instanceof DeployException refusal) {
                throw refusal;
            }
            LOG.error("A change failed unexpectedly", e.getCause());
            throw new DeployException("The change failed unexpectedly (" + Causes.of(e) + "). See the host's log.");
        }
    }

    void submit(Job job) {
        try {
            thread.execute(() -> run(job));
        } catch (RejectedExecutionException e) {
            LOG.debug("The deployer has stopped, and its successor does this job");
        }
    }

    void every(Duration period, Job job) {
        Future<?> unused = thread.scheduleWithFixedDelay(() -> run(job), 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Interrupts the change under way. */
    @Override
    public void close() {
        for (Runnable waiting : thread.shutdownNow()) {
            if (waiting instanceof Future<?> future) {
                future.cancel(false);
            }
        }
        try {
            if (!thread.awaitTermination(CLOSE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("The deployer stops in the middle of a change");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Job job) {
        try {
            job.run();
            lastWarning = "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            String warning = e instanceof DeployException ? String.valueOf(e.getMessage()) : Causes.of(e);
            if (!thread.isShutdown() && !warning.equals(lastWarning)) {
                LOG.warn(warning);
                LOG.debug("The cause", e);
            }
            lastWarning = warning;
        }
    }

    private static DeployException stopped() throws InterruptedException {
        Thread.sleep(CALLER_STOPS_WITHIN.toMillis());
        return new DeployException("The deployer was stopped. Look at `history`, and try again.");
    }
}
