package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Client;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One workspace's Events that wait to be sent, and the limits on their rate. Not thread-safe, and has no clock.
 *
 * <p>Repeats that wait are merged, so a limit delays their count and does not lose it. When there is no room, the oldest
 * Event is dropped: of the same object if that has its share, and else of the workspace.
 */
final class EventBacklog {
    static final int MOST_WAITING = 500;
    static final Rate PER_OBJECT = new Rate(25, Duration.ofSeconds(10));
    static final Rate PER_WORKSPACE = new Rate(100, Duration.ofMillis(200));

    /** A token bucket, whose whole state is the time at which it is full again. */
    record Rate(int burst, Duration period) {
        boolean allows(Instant full, Instant now) {
            return !full.isAfter(now.plus(period.multipliedBy(burst - 1)));
        }

        Instant take(Instant full, Instant now) {
            return (full.isAfter(now) ? full : now).plus(period);
        }
    }

    /**
     * An Event and its repeats.
     *
     * @param client with which to write it
     * @param due it is not sent before this
     */
    record Series(Event event, Client client, int count, Instant first, Instant last, int failures, Instant due) {
        static Series of(Event event, Client client, Instant now) {
            return new Series(event, client, 1, now, now, 0, Instant.MIN);
        }

        /** It waits one second after its first failure, and twice as long after each further one. */
        Series failed(Instant now) {
            return new Series(event, client, count, first, last, failures + 1, now.plusSeconds(1L << failures));
        }

        private Series and(Series other) {
            Series earlier = first.isAfter(other.first) ? other : this;
            Instant latest = last.isAfter(other.last) ? last : other.last;
            return new Series(event, client, count + other.count, earlier.first, latest, earlier.failures, earlier.due);
        }
    }

    private final Map<Event, Series> waiting = new LinkedHashMap<>();
    /** Only the buckets that are not full, so the workspace's rate bounds their number. */
    private final Map<Event.Subject, Instant> objectsFull = new HashMap<>();

    private Instant workspaceFull = Instant.MIN;

    void add(Series series) {
        if (!waiting.containsKey(series.event)) {
            List<Event> ofObject = waiting.keySet().stream()
                    .filter(event -> event.subject().equals(series.event.subject()))
                    .toList();
            if (ofObject.size() >= PER_OBJECT.burst) {
                waiting.remove(ofObject.get(0));
            } else if (waiting.size() >= MOST_WAITING) {
                waiting.remove(waiting.keySet().iterator().next());
            }
        }
        waiting.merge(series.event, series, Series::and);
    }

    /** Removes the oldest that may be sent now. */
    @Nullable
    Series take(Instant now) {
        objectsFull.values().removeIf(full -> !full.isAfter(now));
        Series series = next(now);
        if (series == null) {
            return null;
        }
        objectsFull.put(series.event.subject(), PER_OBJECT.take(fullAt(series, now), now));
        workspaceFull = PER_WORKSPACE.take(workspaceFull, now);
        return waiting.remove(series.event);
    }

    /** What {@link #take} would remove. */
    @Nullable
    Series next(Instant now) {
        if (!PER_WORKSPACE.allows(workspaceFull, now)) {
            return null;
        }
        return waiting.values().stream()
                .filter(series -> !series.due.isAfter(now) && PER_OBJECT.allows(fullAt(series, now), now))
                .findFirst()
                .orElse(null);
    }

    private Instant fullAt(Series series, Instant now) {
        return objectsFull.getOrDefault(series.event.subject(), now);
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    /** Whether a new backlog would behave the same. */
    boolean isSpent(Instant now) {
        return waiting.isEmpty()
                && !workspaceFull.isAfter(now)
                && objectsFull.values().stream().noneMatch(now::isBefore);
    }
}
