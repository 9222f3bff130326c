package dev.hotloop.suite.faults;

import dev.hotloop.install.InstallException;
import dev.hotloop.runtime.ApiException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The waits of the soak's threads. Once one thread has failed, every wait ends with that failure. Thread-safe. */
final class Patience {
    private static final Duration FOR_THE_SERVER = Duration.ofMinutes(3);

    private final Duration limit;
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    Patience(Duration limit) {
        this.limit = limit;
    }

    /** Repeats a request of the test's own, which a server may refuse when it is overloaded, new, or changing a schema. */
    static <T> T retrying(Supplier<T> request) {
        long start = System.nanoTime();
        while (true) {
            try {
                return request.get();
            } catch (ApiException | InstallException e) {
                if (System.nanoTime() - start > FOR_THE_SERVER.toNanos()) {
                    throw e;
                }
                sleep(500);
            }
        }
    }

    /** Asks less and less often until there are no findings. */
    void untilNone(String what, Supplier<List<String>> findings) {
        long start = System.nanoTime();
        for (long millis = 50; ; millis = Math.min(2000, millis * 3 / 2)) {
            List<String> found = findings.get();
            if (found.isEmpty()) {
                return;
            }
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new AssertionError(
                        "Waited " + limit.toSeconds() + " s for " + what + "\n" + String.join("\n", found));
            }
            pause(millis);
        }
    }

    void until(String what, BooleanSupplier condition) {
        untilNone(what, () -> condition.getAsBoolean() ? List.of() : List.of("It did not happen."));
    }

    void pause(long millis) {
        check();
        sleep(millis);
        check();
    }

    /** Only the first failure counts. */
    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    void check() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new AssertionError(cause.getMessage(), cause);
        }
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
