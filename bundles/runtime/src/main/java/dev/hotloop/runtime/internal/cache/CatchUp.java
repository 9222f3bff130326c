package dev.hotloop.runtime.internal.cache;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One cluster whose cached objects may be incomplete until it has been listed. Guarded by its store. */
public final class CatchUp {
    /** As the version that is needed: only a list that begins later will do. */
    public static final long NOW = Long.MAX_VALUE;

    private final String cluster;
    final long needed;
    /** The store's count when this began. */
    final long listsBegun;
    /** What listeners know of the cluster from another store. */
    final List<Stored> inherited;
    /** Whether the store has {@link Store#exclude excluded} the cluster until now. */
    final boolean wasExcluded;
    /** The version of each key's latest event since this began, which may be newer than the cluster's list. */
    final Map<Key, Long> heard = new HashMap<>();
    /** The version of a list of all clusters that arrived meanwhile, or 0. */
    long allListedAt;

    CatchUp(String cluster, long needed, long listsBegun, List<Stored> inherited, boolean wasExcluded) {
        this.cluster = cluster;
        this.needed = needed;
        this.listsBegun = listsBegun;
        this.inherited = inherited;
        this.wasExcluded = wasExcluded;
    }

    public String cluster() {
        return cluster;
    }
}
