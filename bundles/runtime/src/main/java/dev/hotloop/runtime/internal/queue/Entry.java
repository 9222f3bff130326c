package dev.hotloop.runtime.internal.queue;

import dev.hotloop.runtime.internal.cache.Key;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The queue's record of a key that runs, waits or has a timer. */
final class Entry {
    /** Ordered by time, then by when they were set. */
    record Timer(long due, long serial, Entry entry, Wake wake) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return due != other.due ? Long.signum(due - other.due) : Long.compare(serial, other.serial);
        }
    }

    final Key key;
    /** Set while the key waits for a worker, or must run again after its current run. */
    @Nullable
    Wake wake;

    @Nullable
    Timer timer;

    boolean running;
    String lastCause = "";
    long queuedAt;
    int failures;
    /** While there is a timer: before this, not even an event runs the key. */
    long notBefore;
    /** While running, the stamps of the wakes so far. */
    Set<Long> stamps = Set.of();
    /** The stamps of the writes of the runs that have failed in a row, newest first. */
    Set<Long> echoes = Set.of();

    Entry(Key key) {
        this.key = key;
    }
}
