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

/** The one thread on which changes take turns. Thread-safe. */
final class Turns implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Turns.class);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);
    private static final Duration CALLER_STOPS_WITHIN = Duration.ofMinutes(1);

    @FunctionalInterface
    interface Chore {
        void run() throws Exception;
    }

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread made = new Thread(work, "hotloop-deployer");
        made.setDaemon(true);
        return made;
    });

    /** A chore that fails in the same way every round is reported once. Used only on the thread. */
    private String lastComplaint = "";

    /**
     * Waits for the work's result. If the deployer stops meanwhile, this waits to be interrupted: the caller
     * depends on the deployer's classes and is about to stop too, and must not report a failure that is none.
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
            throw new DeployException("The change failed unexpectedly (" + Reasons.of(e) + "). See the host's log.");
        }
    }

    void soon(Chore chore) {
        try {
            thread.execute(() -> run(chore));
        } catch (RejectedExecutionException e) {
            LOG.debug("The deployer has stopped, and its successor does this chore");
        }
    }

    void every(Duration period, Chore chore) {
        Future<?> unused = thread.scheduleWithFixedDelay(() -> run(chore), 0, period.toMillis(), TimeUnit.MILLISECONDS);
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

    private void run(Chore chore) {
        try {
            chore.run();
            lastComplaint = "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            String complaint = e instanceof DeployException ? String.valueOf(e.getMessage()) : Reasons.of(e);
            if (!thread.isShutdown() && !complaint.equals(lastComplaint)) {
                LOG.warn(complaint);
                LOG.debug("The cause", e);
            }
            lastComplaint = complaint;
        }
    }

    private static DeployException stopped() throws InterruptedException {
        Thread.sleep(CALLER_STOPS_WITHIN.toMillis());
        return new DeployException("The deployer was stopped. Look at `history`, and try again.");
    }
}
