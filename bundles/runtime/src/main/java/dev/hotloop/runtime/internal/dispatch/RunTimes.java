package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.dispatch.Places.Tier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How long the last reconcile took in each logical cluster. It outlives the versions, so a deploy does not forget who is
 * slow. Not thread-safe. Times are in nanoseconds.
 */
final class RunTimes {
    /** A slow reconcile counts against its workspace for this many times its length, and is then forgotten. */
    private static final int PENALTY = 10;

    private record Last(long took, long endedAt, Tier tier) {}

    private final Map<String, Last> byCluster = new HashMap<>();

    void add(String cluster, long took, long now) {
        byCluster.put(cluster, new Last(took, now, took < Places.SLOW ? Tier.QUICK : Tier.SHARED));
    }

    /** The cluster's tier while nothing runs there. */
    Tier tierOf(String cluster) {
        Last last = byCluster.get(cluster);
        return last == null ? Tier.UNPROVEN : last.tier;
    }

    /** Zero if none is known. */
    Duration lastIn(String cluster) {
        Last last = byCluster.get(cluster);
        return Duration.ofNanos(last == null ? 0 : last.took);
    }

    Set<String> clusters() {
        return byCluster.keySet();
    }

    /** Forgets the clusters that have left and those whose penalty is over, and returns them. */
    List<String> expire(long now, Predicate<String> hasLeft) {
        List<String> expired = new ArrayList<>();
        byCluster.forEach((cluster, last) -> {
            if ((last.tier == Tier.SHARED && now - last.endedAt > PENALTY * last.took) || hasLeft.test(cluster)) {
                expired.add(cluster);
            }
        });
        expired.forEach(byCluster::remove);
        return expired;
    }
}
