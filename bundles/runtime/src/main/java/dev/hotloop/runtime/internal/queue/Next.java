package dev.hotloop.runtime.internal.queue;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/** What becomes of a key after a run, unless something woke it meanwhile. */
public sealed interface Next {
    /** The delay of a {@link Retry} that only a wake ends. */
    Duration NEVER = ChronoUnit.FOREVER.getDuration();

    record Rest() implements Next {}

    record Later(Duration delay, Wake wake) implements Next {}

    /**
     * The run failed.
     *
     * @param atLeast not even an event runs the key sooner
     * @param echoes the stamps of the run's own writes, whose events do not end the wait
     */
    record Retry(Duration delay, Duration atLeast, Set<Long> echoes) implements Next {}

    /** The run was cut short, and counts neither as a success nor as a failure. */
    record Again(Wake wake) implements Next {}
}
