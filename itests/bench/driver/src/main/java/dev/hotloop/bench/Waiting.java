package dev.hotloop.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Clocks and waits. */
final class Waiting {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private Waiting() {}

    static double millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e6;
    }

    static void until(String what, Duration interval, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (millisSince(start) > PATIENCE.toMillis()) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            LockSupport.parkNanos(interval.toNanos());
        }
    }

    static <T> void forEach(List<T> items, int threads, Consumer<T> action) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            items.stream()
                    .map(item -> CompletableFuture.runAsync(() -> action.accept(item), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }
}
