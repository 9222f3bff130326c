package dev.hotloop.runtime.internal.cache;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How far one store has come: the position of its watch, the clusters that are still to be listed on their own, and those
 * whose list is ahead of the watch. Guarded by the store's lock, but for {@link #catchUp} and {@link #awaits}.
 */
final class Progress {
    private record ClusterList(long version, long listsBegun) {}

    private final Map<String, CatchUp> catchUps = new ConcurrentHashMap<>();
    private final List<CatchUp> unstarted = new ArrayList<>();
    private final Map<String, ClusterList> aheadOfWatch = new HashMap<>();
    private long position;
    private long listsBegun;

    long position() {
        return position;
    }

    long positionOf(String cluster) {
        ClusterList ahead = aheadOfWatch.get(cluster);
        return ahead == null ? position : Math.max(position, ahead.version);
    }

    boolean isAheadOfWatch(String cluster) {
        return aheadOfWatch.containsKey(cluster);
    }

    /** How many lists of all clusters have been asked for. */
    long listsBegun() {
        return listsBegun;
    }

    void beginList() {
        listsBegun++;
    }

    /** @return false if a list of the event's cluster has covered it */
    boolean advanceTo(Stored event) {
        position = event.version();
        String cluster = event.key().cluster();
        CatchUp catchUp = catchUps.get(cluster);
        if (catchUp != null) {
            catchUp.heard.put(event.key(), position);
        }
        ClusterList ahead = aheadOfWatch.get(cluster);
        if (ahead != null && position > ahead.version) {
            aheadOfWatch.remove(cluster);
        }
        return ahead == null || position > ahead.version;
    }

    void listedAll(long version) {
        position = version;
        aheadOfWatch.values().removeIf(list -> list.version <= version || list.listsBegun < listsBegun);
    }

    void listed(String cluster, long version) {
        if (version > position) {
            aheadOfWatch.put(cluster, new ClusterList(version, listsBegun));
        }
    }

    /** Notes the latest list of all clusters in each catch-up, and returns those that it has made needless. */
    List<CatchUp> coveredByList() {
        catchUps.values().forEach(catchUp -> catchUp.allListedAt = position);
        return catchUps.values().stream()
                .filter(catchUp -> catchUp.listsBegun < listsBegun || catchUp.needed <= position)
                .toList();
    }

    /** Takes the place of the cluster's earlier catch-up, and of what that had to do. */
    void beginCatchUp(String cluster, long needed, List<Stored> inherited, boolean wasExcluded) {
        CatchUp earlier = catchUps.get(cluster);
        CatchUp catchUp = earlier == null
                ? new CatchUp(cluster, needed, listsBegun, inherited, wasExcluded)
                : new CatchUp(
                        cluster,
                        Math.max(needed, earlier.needed),
                        listsBegun,
                        earlier.inherited.isEmpty() ? inherited : earlier.inherited,
                        wasExcluded || earlier.wasExcluded);
        catchUps.put(cluster, catchUp);
        unstarted.add(catchUp);
    }

    /** Null if the cluster has none. */
    @Nullable
    CatchUp catchUp(String cluster) {
        return catchUps.get(cluster);
    }

    boolean awaits(CatchUp catchUp) {
        return catchUp.equals(catchUps.get(catchUp.cluster()));
    }

    /** Gives each catch-up once. */
    List<CatchUp> takeUnstarted() {
        List<CatchUp> taken = unstarted.stream().filter(this::awaits).toList();
        unstarted.clear();
        return taken;
    }

    void end(CatchUp catchUp) {
        catchUps.remove(catchUp.cluster());
    }

    /** @return the cluster's catch-up, or null */
    @Nullable
    CatchUp forget(String cluster) {
        aheadOfWatch.remove(cluster);
        return catchUps.remove(cluster);
    }
}
