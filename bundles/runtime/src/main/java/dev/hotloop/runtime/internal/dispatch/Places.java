package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Decides how many reconciles of one version run at once, and whose. Not thread-safe. Times are in nanoseconds.
 *
 * <p>A reconcile holds one of a few places (concurrency permits) until it ends or has held it for too long, after which
 * it runs on without one. So quick work needs few threads, and a reconcile that hangs soon lets another start. Each
 * workspace is in a {@link Tier}, whose reconciles start only while a place is free and fewer than the tier's limit run
 * in all.
 */
final class Places {
    static final int MOST = ControllerSpec.MOST_WORKERS;
    static final int DEFAULT_PLACES = 32;
    static final int DEFAULT_SHARED = MOST / 4;
    /** Of {@link #MOST}, only {@link Tier#QUICK} gets the last this many. */
    static final int RESERVED = MOST / 4;
    /** A workspace gets no more threads while this many of its reconciles ignore their interrupts. */
    static final int MOST_ABANDONED = 8;

    /** A reconcile of this length makes its workspace slow, and loses its place if the definition sets workers. */
    static final long SLOW = Duration.ofSeconds(1).toNanos();

    private static final long DEFAULT_STAY = Duration.ofMillis(100).toNanos();

    enum Tier {
        /** Nothing runs there, and its last reconcile was quick. */
        QUICK,
        /** Nothing runs there, and it has had no reconcile yet, or its slow one is long past. */
        UNPROVEN,
        /** It has been slow, or has a reconcile running already. */
        SHARED,
        /** It may start nothing. */
        FULL
    }

    /** One reconcile's claim. Compared by identity. */
    final class Place {
        private final String cluster;
        private final long since;
        private boolean abandoned;

        private Place(String cluster, long since) {
            this.cluster = cluster;
            this.since = since;
        }

        /**
         * The reconcile was cancelled and still runs. From now on it counts only as a thread.
         *
         * @return false if that was so already
         */
        boolean abandon() {
            if (abandoned) {
                return false;
            }
            stopCounting();
            abandoned = true;
            count(abandonedIn, cluster, 1);
            return true;
        }

        void release() {
            threads--;
            if (abandoned) {
                count(abandonedIn, cluster, -1);
            } else {
                stopCounting();
            }
        }

        private void stopCounting() {
            held.remove(this);
            count(runningIn, cluster, -1);
            running--;
        }
    }

    private final int workers;
    /** Oldest first. */
    private final Set<Place> held = new LinkedHashSet<>();

    private final Map<String, Integer> runningIn = new HashMap<>();
    private final Map<String, Integer> abandonedIn = new HashMap<>();
    private int running;
    private int threads;

    /** @param workers 0 if the definition does not say */
    Places(int workers) {
        this.workers = workers;
    }

    /** @param idle the workspace's tier while nothing runs there */
    Tier tierOf(String cluster, Tier idle) {
        if (abandonedIn.getOrDefault(cluster, 0) >= MOST_ABANDONED) {
            return Tier.FULL;
        }
        if (workers == 1) {
            // One place cannot be divided, so all workspaces simply take turns.
            return Tier.QUICK;
        }
        if (runningIn.containsKey(cluster)) {
            return workers == 0 ? Tier.FULL : Tier.SHARED;
        }
        return idle;
    }

    /** @param alone whether there is only one workspace, so that nothing need be kept free for others */
    boolean admits(Tier tier, boolean alone, long now) {
        releaseOverstayed(now);
        int places = workers == 0 ? DEFAULT_PLACES : workers;
        int shared = workers == 0 ? DEFAULT_SHARED : alone ? workers : workers - Math.max(1, workers / 4);
        int beyondWorkers = threads - workers;
        return held.size() < places
                && switch (tier) {
                    case QUICK -> beyondWorkers < MOST;
                    case UNPROVEN -> beyondWorkers < MOST - RESERVED;
                    case SHARED -> beyondWorkers < MOST - RESERVED && running < shared;
                    case FULL -> false;
                };
    }

    /** When a place comes free without any reconcile ending. Empty if one is free now, or none will. */
    OptionalLong nextRelease() {
        return workers == 1 || held.size() < (workers == 0 ? DEFAULT_PLACES : workers)
                ? OptionalLong.empty()
                : OptionalLong.of(held.iterator().next().since + stay());
    }

    Place take(String cluster, long now) {
        Place place = new Place(cluster, now);
        held.add(place);
        count(runningIn, cluster, 1);
        running++;
        threads++;
        return place;
    }

    private void releaseOverstayed(long now) {
        if (workers != 1 && !held.isEmpty()) {
            Iterator<Place> oldest = held.iterator();
            while (oldest.hasNext() && now - oldest.next().since >= stay()) {
                oldest.remove();
            }
        }
    }

    private long stay() {
        return workers == 0 ? DEFAULT_STAY : SLOW;
    }

    private static void count(Map<String, Integer> counts, String cluster, int change) {
        counts.merge(cluster, change, (before, by) -> before + by == 0 ? null : before + by);
    }
}
