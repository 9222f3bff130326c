package dev.hotloop.marketintents.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The wait after failures: {@code first}, doubling up to {@code longest}, less up to a fifth for jitter. */
record Backoff(Duration first, Duration longest) {
    private static final int MAX_DOUBLINGS = 20;

    Duration after(int failures) {
        long millis = Math.min(longest.toMillis(), first.toMillis() << Math.min(failures - 1, MAX_DOUBLINGS));
        return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 5 + 1));
    }
}
