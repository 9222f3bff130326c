package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.Run;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** The counts of one controller's name, which run on across swaps. Thread-safe. */
final class Tally {
    /** How controller-runtime sorts the ends of a reconcile. */
    enum Ending {
        SUCCESS,
        ERROR,
        REQUEUE,
        REQUEUE_AFTER;

        static Ending of(Run.Outcome outcome) {
            return switch (outcome) {
                case DONE -> SUCCESS;
                case ERROR, OUTAGE -> ERROR;
                case CANCELLED -> REQUEUE;
                case REFRESH, WAITING -> REQUEUE_AFTER;
            };
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final double[] SECONDS = {
        0.0001, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300
    };

    final LongAdder adds = new LongAdder();
    final LongAdder swaps = new LongAdder();
    final Durations waited = new Durations(SECONDS);
    final Durations took = new Durations(SECONDS);

    private final Map<Ending, LongAdder> endings = new EnumMap<>(Ending.class);
    private final AtomicBoolean hasServed = new AtomicBoolean();

    Tally() {
        for (Ending ending : Ending.values()) {
            endings.put(ending, new LongAdder());
        }
    }

    void add(Run run) {
        counter(Ending.of(run.outcome())).increment();
        waited.add(run.waited());
        took.add(run.took());
        hasServed.setRelease(true);
    }

    long count(Ending ending) {
        return counter(ending).sum();
    }

    /** Notes that a version has begun to serve, and says whether that was a swap, which the first is not. */
    boolean served() {
        boolean swap = hasServed.getAndSet(true);
        if (swap) {
            swaps.increment();
        }
        return swap;
    }

    private LongAdder counter(Ending ending) {
        return Objects.requireNonNull(endings.get(ending));
    }
}
