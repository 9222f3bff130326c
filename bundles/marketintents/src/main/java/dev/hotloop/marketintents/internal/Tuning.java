package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Workspaces;
import java.time.Duration;

/**
 * The settings, as the code uses them.
 *
 * @param threads per subscriber
 * @param grace how long the calls of a subscriber that leaves may go on
 */
record Tuning(Workspaces scope, int threads, Duration grace, Backoff backoff) {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(30));

    static Tuning of(Settings settings) {
        return new Tuning(
                Workspaces.matching(String.join(",", settings.workspaces())),
                Math.max(1, settings.subscriberThreads()),
                Duration.ofSeconds(settings.unsubscribeSeconds()),
                BACKOFF);
    }
}
