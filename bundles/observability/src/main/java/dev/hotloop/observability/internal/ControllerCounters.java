package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.Run;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** The counters of one controller. They are kept by its name, and so continue across swaps. Thread-safe. */
final class ControllerCounters {
    /** The values of controller-runtime's label {@code result}. */
    enum Result {
        SUCCESS,
        ERROR,
        REQUEUE,
        REQUEUE_AFTER;

        static Result of(Run.Outcome outcome) {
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
    final DurationHistogram waited = new DurationHistogram(SECONDS);
    final DurationHistogram took = new DurationHistogram(SECONDS);

    private final Map<Result, LongAdder> results = new EnumMap<>(Result.class);
    private final AtomicBoolean hasServed = new AtomicBoolean();

    ControllerCounters() {
        for (Result result : Result.values()) {
            results.put(result, new LongAdder());
        }
    }

    void add(Run run) {
        counter(Result.of(run.outcome())).increment();
        waited.add(run.waited());
        took.add(run.took());
        hasServed.setRelease(true);
    }

    long count(Result result) {
        return counter(result).sum();
    }

    /** Records that a version has begun to serve. Returns true for a swap, which is every time but the first. */
    boolean served() {
        boolean swap = hasServed.getAndSet(true);
        if (swap) {
            swaps.increment();
        }
        return swap;
    }

    private LongAdder counter(Result result) {
        return Objects.requireNonNull(results.get(result));
    }
}
