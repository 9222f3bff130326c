package dev.hotloop.testkit.internal;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until it is advanced. Thread-safe. */
public final class ManualClock extends Clock {
    private final Instant start;
    private final AtomicLong nanos;
    private final ZoneId zone;

    public ManualClock() {
        this(Instant.now().truncatedTo(ChronoUnit.SECONDS), new AtomicLong(), ZoneOffset.UTC);
    }

    private ManualClock(Instant start, AtomicLong nanos, ZoneId zone) {
        this.start = start;
        this.nanos = nanos;
        this.zone = zone;
    }

    /** In place of {@link System#nanoTime}. */
    public long nanos() {
        return nanos.get();
    }

    public void advance(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    @Override
    public Instant instant() {
        return start.plusNanos(nanos.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new ManualClock(start, nanos, other);
    }
}
