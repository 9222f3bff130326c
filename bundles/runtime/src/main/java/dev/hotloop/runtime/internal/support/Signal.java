package dev.hotloop.runtime.internal.support;

import java.util.concurrent.TimeUnit;

/**
 * Lets threads wait until something may have changed. Read {@link #count} first, then check the condition, then
 * {@link #awaitAfter} that count: a change in between is not missed.
 */
public final class Signal {
    private final Runnable onRaise;
    private long count;

    public Signal() {
        this(() -> {});
    }

    /** @param onRaise must not block */
    public Signal(Runnable onRaise) {
        this.onRaise = onRaise;
    }

    public synchronized long count() {
        return count;
    }

    public synchronized void raise() {
        count++;
        notifyAll();
        onRaise.run();
    }

    /** @return false if the time ran out first */
    public synchronized boolean awaitAfter(long seen, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = nanos; count == seen; left = nanos - (System.nanoTime() - start)) {
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}
