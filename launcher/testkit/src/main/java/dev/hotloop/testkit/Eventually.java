package dev.hotloop.testkit;

import dev.hotloop.runtime.ApiException;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats assertions until they pass. */
final class Eventually {
    private Eventually() {}

    /**
     * An attempt that throws has failed, since a field that is not there yet shows as a null pointer.
     *
     * @param evidence asked once, on failure
     */
    static <T> T holds(String what, Duration limit, Supplier<T> attempt, Supplier<String> evidence) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long pause = 20; ; pause = Math.min(200, pause * 3 / 2)) {
            try {
                return attempt.get();
            } catch (AssertionError | RuntimeException e) {
                if (System.nanoTime() - deadline >= 0) {
                    String reason =
                            e instanceof AssertionError || e instanceof ApiException ? e.getMessage() : e.toString();
                    String waited = limit.isZero() ? "Checked " : "Waited " + limit.toSeconds() + " s for ";
                    throw new AssertionError(waited + what + ": " + reason + "\n" + evidence.get(), e);
                }
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting for " + what, e);
            }
        }
    }

    static boolean check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
        return true;
    }
}
