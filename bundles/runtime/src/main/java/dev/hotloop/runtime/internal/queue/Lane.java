package dev.hotloop.runtime.internal.queue;

import dev.hotloop.runtime.internal.cache.Key;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of one workspace. It exists while it has any. */
final class Lane<R> {
    final String cluster;
    final Map<Key, Entry> entries = new HashMap<>();
    final Set<Entry> fresh = new LinkedHashSet<>();
    final Set<Entry> replay = new LinkedHashSet<>();
    /** How many fresh keys it has been given since its last replay, while replays waited. */
    int passedOver;
    /** Null once the lane has been discarded and only waits for its running keys. */
    @Nullable
    R route;

    Lane(String cluster, R route) {
        this.cluster = cluster;
        this.route = route;
    }
}
