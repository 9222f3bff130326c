package dev.hotloop.runtime.internal.dispatch;

import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One timer for the earliest of a queue's due times. Not thread-safe. */
final class Alarm {
    private final ScheduledExecutorService timers;
    private final LongSupplier nanos;
    private final Runnable ring;
    private @Nullable Future<?> pending;
    private long dueAt;

    /** @param ring must call {@link #clear} */
    Alarm(ScheduledExecutorService timers, LongSupplier nanos, Runnable ring) {
        this.timers = timers;
        this.nanos = nanos;
        this.ring = ring;
    }

    /** Rings at that time of its clock, or earlier if it was already set to. */
    void set(OptionalLong due) {
        if (due.isEmpty() || due.getAsLong() - dueAt < 0) {
            clear();
        }
        if (pending == null && due.isPresent()) {
            dueAt = due.getAsLong();
            pending = timers.schedule(ring, dueAt - nanos.getAsLong(), TimeUnit.NANOSECONDS);
        }
    }

    void clear() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
