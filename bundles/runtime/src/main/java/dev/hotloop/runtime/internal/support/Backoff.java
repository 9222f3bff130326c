package dev.hotloop.runtime.internal.support;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** A wait that doubles with each failure, less up to a fifth, so that keys which failed together spread out. */
public record Backoff(Duration base, Duration max) {
    /** @param failures in a row, this one included */
    public Duration after(int failures) {
        return after(failures, ThreadLocalRandom.current().nextDouble());
    }

    /** @param chance from 0 to 1 */
    public Duration after(int failures, double chance) {
        double millis = Math.min((double) max.toMillis(), base.toMillis() * Math.pow(2, failures - 1));
        return Duration.ofMillis(Math.max(1, (long) (millis * (1 - chance / 5))));
    }
}
