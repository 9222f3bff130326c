package dev.hotloop.cluster.internal.pass;

import java.time.Duration;
import java.time.Instant;

final class Durations {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private Durations() {}

    static Duration min(Duration one, Duration other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    /** The time left, but at least a second. */
    static Duration until(Instant now, Instant end) {
        Duration left = Duration.between(now, end);
        return left.compareTo(SECOND) < 0 ? SECOND : left;
    }

    /** {@code base}, doubled that often, but no more than {@code max}. */
    static Duration doubled(Duration base, int times, Duration max) {
        Duration wait = base;
        for (int i = 0; i < times && wait.compareTo(max) < 0; i++) {
            wait = wait.multipliedBy(2);
        }
        return min(wait, max);
    }
}
