package dev.hotloop.cluster.internal.pass;

import java.time.Duration;
import java.time.Instant;

/**
 * Where a teardown stands in its timetable of retries. The timetable follows from its start alone, so it needs no
 * counter that a restart could lose. Passes that events cause come on top, and are not counted.
 *
 * @param count how many were due so far, the first included
 */
record RetrySchedule(long count, Instant next) {
    private static final int QUICK = 7;

    static RetrySchedule at(Instant now, Instant start, ClusterSettings.Retries retries) {
        int count = 0;
        Instant next = start;
        while (true) {
            count++;
            Duration wait = Durations.doubled(retries.first(), count - QUICK, retries.max());
            if (wait.equals(retries.max()) && !now.isBefore(next)) {
                long more = Duration.between(next, now).dividedBy(wait);
                return new RetrySchedule(count + more, next.plus(wait.multipliedBy(more + 1)));
            }
            next = next.plus(wait);
            if (next.isAfter(now)) {
                return new RetrySchedule(count, next);
            }
        }
    }
}
