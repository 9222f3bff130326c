package dev.hotloop.install;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Asks again until an answer will do or time is up. Either way the caller gets the last answer, and judges it. */
record Polling(Duration limit) {
    /** For what the server's own controllers must bring about. */
    static final Polling LONG = new Polling(Duration.ofMinutes(2));

    /** For refusals that are only the server's caches catching up. */
    static final Polling SHORT = new Polling(Duration.ofSeconds(10));

    <T> T until(Supplier<T> ask, Predicate<T> good) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long pause = 50; ; pause = Math.min(500, pause * 3 / 2)) {
            T answer = ask.get();
            if (good.test(answer) || System.nanoTime() - deadline > 0) {
                return answer;
            }
            sleep(pause);
        }
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InstallException("interrupted while waiting for the server; run the command again", e);
        }
    }
}
