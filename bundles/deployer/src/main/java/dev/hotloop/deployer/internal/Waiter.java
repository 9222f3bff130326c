package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.Admin;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Waits for a condition on bundles, services and controllers, and checks it again whenever one of them has changed. One
 * thread waits; any thread may call {@link #wake}.
 */
final class Waiter {
    private final Supplier<Optional<CompletableFuture<Void>>> nextRuntimeChange;
    private final BlockingQueue<Boolean> woken = new ArrayBlockingQueue<>(1);

    /** @param nextRuntimeChange gives {@link Admin#nextChange}, or nothing while there is no runtime */
    Waiter(Supplier<Optional<CompletableFuture<Void>>> nextRuntimeChange) {
        this.nextRuntimeChange = nextRuntimeChange;
    }

    void wake() {
        woken.offer(true);
    }

    /**
     * Waits until there is no obstacle.
     *
     * @param obstacle describes what is still missing, for the error message
     * @return the last obstacle, if the time has run out
     */
    Optional<String> await(Duration limit, Supplier<Optional<String>> obstacle) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        Optional<CompletableFuture<Void>> change = Optional.empty();
        while (true) {
            // Subscribe before checking, so that a change in between is not missed.
            if (change.map(Future::isDone).orElse(true)) {
                change = nextRuntimeChange.get();
                var unused = change.map(next -> next.thenRun(this::wake));
            }
            Optional<String> found = obstacle.get();
            long left = deadline - System.nanoTime();
            if (found.isEmpty() || left <= 0) {
                return found;
            }
            woken.poll(left, TimeUnit.NANOSECONDS);
        }
    }

    /** Like {@link #await}, but the time begins again whenever the count of progress has changed in it. */
    Optional<String> await(Duration limit, LongSupplier progress, Supplier<Optional<String>> obstacle)
            throws InterruptedException {
        while (true) {
            long before = progress.getAsLong();
            Optional<String> found = await(limit, obstacle);
            if (found.isEmpty() || progress.getAsLong() == before) {
                return found;
            }
        }
    }

    /** The failure for an obstacle that has outlasted the time which that setting allows. */
    static DeployException timedOut(int seconds, String setting, String obstacle) {
        return new DeployException("after %d s, %s. If it only needs longer, raise %s in etc/%s.cfg."
                .formatted(seconds, Causes.withoutStop(obstacle), setting, DeployerConfig.PID));
    }
}
