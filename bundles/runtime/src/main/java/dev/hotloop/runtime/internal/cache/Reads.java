package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.ApiException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Bounds the bytes that reads hold beside the cache. One workspace's reads may hold the limit together,
 * and those of all workspaces half as much again. Thread-safe.
 */
public final class Reads {
    /** A read this small never waits, so ordinary workspaces do not queue behind large ones. */
    private static final int SMALL = 256 << 10;

    private final long limit;
    private final Supplier<Duration> patience;
    private final Map<String, Long> byCluster = new HashMap<>();
    private long total;

    /** The limit is a sixth of the heap, since what is read is decoded too. */
    public Reads(Supplier<Duration> patience) {
        this(Runtime.getRuntime().maxMemory() / 6, patience);
    }

    Reads(long limit, Supplier<Duration> patience) {
        this.limit = limit;
        this.patience = patience;
    }

    /** In bytes. */
    public long limit() {
        return limit;
    }

    /** @param what such as "The widgets of root:shop" */
    public Read begin(String cluster, String what) {
        return new Read(cluster, what);
    }

    public ApiException tooLarge(String what) {
        return new ApiException.Invalid(what + " take over " + (limit >> 20)
                + " MiB, which is more than one read may hold. Select fewer by label, or give the host more heap.");
    }

    /** For one thread. */
    public final class Read implements AutoCloseable {
        private final String cluster;
        private final String what;
        private long size;
        private long reserved;

        private Read(String cluster, String what) {
            this.cluster = cluster;
            this.what = what;
        }

        /**
         * @throws ApiException.Invalid if the read has become too large ever to fit
         * @throws ApiException.Unavailable if other reads leave no room now
         */
        public void add(long bytes) {
            size += bytes;
            if (size > SMALL) {
                reserve(this);
            }
        }

        @Override
        public void close() {
            if (reserved > 0) {
                release(this);
            }
            size = 0;
        }
    }

    private synchronized void reserve(Read read) {
        if (read.size > limit) {
            throw tooLarge(read.what);
        }
        long more = read.size - read.reserved;
        // Two reads that both hold room could wait for each other.
        long deadline =
                System.nanoTime() + (read.reserved > 0 ? 0 : patience.get().toNanos());
        while (total + more > limit + limit / 2 || byCluster.getOrDefault(read.cluster, 0L) + more > limit) {
            if (!awaitRelease(deadline)) {
                throw new ApiException.Unavailable(
                        read.what + " cannot be read now, because other large reads are under way.");
            }
        }
        total += more;
        byCluster.merge(read.cluster, more, Long::sum);
        read.reserved = read.size;
    }

    private synchronized void release(Read read) {
        long freed = read.reserved;
        read.reserved = 0;
        total -= freed;
        byCluster.computeIfPresent(read.cluster, (same, held) -> held == freed ? null : held - freed);
        notifyAll();
    }

    private boolean awaitRelease(long deadline) {
        long left = deadline - System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.timedWait(this, left);
            return left > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
