package dev.hotloop.observability.internal;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/** Counts durations in buckets. Thread-safe, without a lock or an allocation. */
final class DurationHistogram {
    private final double[] bounds;
    private final AtomicLongArray counts;
    private final DoubleAdder sum = new DoubleAdder();

    /** @param bounds in seconds, rising; a bucket without a bound is added */
    DurationHistogram(double... bounds) {
        this.bounds = Arrays.copyOf(bounds, bounds.length + 1);
        this.bounds[bounds.length] = Double.POSITIVE_INFINITY;
        this.counts = new AtomicLongArray(this.bounds.length);
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    void add(Duration duration) {
        double seconds = seconds(duration);
        int found = Arrays.binarySearch(bounds, seconds);
        counts.incrementAndGet(found < 0 ? -found - 1 : found);
        sum.add(seconds);
    }

    double[] bounds() {
        return bounds.clone();
    }

    /** Of each bucket alone, without the lower ones. */
    long[] counts() {
        return IntStream.range(0, bounds.length).mapToLong(counts::get).toArray();
    }

    double sum() {
        return sum.sum();
    }
}
