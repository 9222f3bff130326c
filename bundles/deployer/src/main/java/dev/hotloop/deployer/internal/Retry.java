package dev.hotloop.deployer.internal;

import java.time.Duration;

/** Pauses that double from a second to a minute. For one thread. */
final class Retry {
    private static final long LONGEST = Duration.ofMinutes(1).toNanos();

    private long pause = Duration.ofSeconds(1).toNanos();
    private long due = System.nanoTime();

    boolean isDue() {
        return System.nanoTime() - due >= 0;
    }

    void failed() {
        due = System.nanoTime() + pause;
        pause = Math.min(LONGEST, pause * 2);
    }
}
