package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.support.Recent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The deleted and unbound objects for which {@code gone} has not run yet, within the bounds that {@link Gone} states for
 * each workspace. Thread-safe. Its monitor may be taken under the scheduler's lock.
 *
 * <p>While a workspace is not this host's, its tombstones are kept for a while as <em>spares</em>: the host that has it
 * may be dead, and there may be none.
 */
final class Tombstones {
    static final long MOST_BYTES = 8L << 20;
    static final int MOST = 10_000;
    /** An object of up to this many bytes is never trimmed. */
    private static final int SMALL = 2048;

    /** @param path kept here, since the workspace may have unbound */
    record Tombstone(ApiResource resource, Stored last, String path, Gone.Reason reason) {
        /** With only as much of its metadata as is small. */
        Tombstone trimmed() {
            ObjectNode object;
            try {
                object = last.tree().retain("apiVersion", "kind", "metadata");
            } catch (ApiException unreadable) {
                return this;
            }
            ObjectNode metadata = object.withObjectProperty("metadata");
            if (Json.bytes(object).length > SMALL) {
                metadata.remove("annotations");
            }
            if (Json.bytes(object).length > SMALL) {
                metadata.retain("name", "namespace", "uid", "resourceVersion", "generation", "deletionTimestamp");
            }
            return new Tombstone(
                    resource, Scanner.scan(Json.bytes(object), last.key().cluster()), path, reason);
        }
    }

    private static final class InCluster {
        final Map<Key, Deque<Tombstone>> byKey = new HashMap<>();
        /** With the time from which each is kept, oldest first. */
        final Map<Tombstone, Long> spares = new LinkedHashMap<>();

        /** When it was last seen that no host calls {@code gone} here. No spare counts as older than that. */
        long heldAt;

        boolean standingBy;
        String path = "";
        int count;
        long bytes;
        boolean failing;

        InCluster(long now) {
            heldAt = now;
        }
    }

    /** By UID, the version in which {@code gone} was told of each recent deletion. */
    final Recent<Long, ApiResource> reportedDeletions = new Recent<>(() -> 1000);

    private final Map<String, InCluster> byCluster = new HashMap<>();
    private final LongSupplier nanos;

    Tombstones(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** Whether it may be kept whole. */
    synchronized boolean hasRoomFor(Tombstone tombstone) {
        InCluster kept = byCluster.get(tombstone.last.key().cluster());
        return kept == null || tombstone.last.size() <= SMALL || kept.bytes + tombstone.last.weight() <= MOST_BYTES;
    }

    synchronized boolean isFull(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept != null && kept.count >= MOST;
    }

    /** Whether the last call of {@code gone} in that cluster failed, or this host makes no calls there. */
    synchronized boolean isStuck(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept != null && (kept.failing || kept.standingBy);
    }

    synchronized void failed(String cluster) {
        InCluster kept = byCluster.get(cluster);
        if (kept != null) {
            kept.failing = true;
        }
    }

    synchronized void add(Tombstone tombstone) {
        Key key = tombstone.last.key();
        InCluster kept = byCluster.computeIfAbsent(key.cluster(), cluster -> new InCluster(nanos.getAsLong()));
        kept.path = tombstone.path;
        kept.count++;
        kept.bytes += tombstone.last.weight();
        kept.byKey.computeIfAbsent(key, same -> new ArrayDeque<>(1)).add(tombstone);
        if (kept.standingBy) {
            kept.spares.put(tombstone, nanos.getAsLong());
        }
    }

    /** Makes spares of the cluster's tombstones, and of those that come until {@link #takeOver}. */
    synchronized void standBy(String cluster) {
        InCluster kept = byCluster.get(cluster);
        if (kept != null && !kept.standingBy) {
            kept.standingBy = true;
            long now = nanos.getAsLong();
            kept.byKey.values().forEach(all -> all.forEach(tombstone -> kept.spares.putIfAbsent(tombstone, now)));
        }
    }

    /** @return the keys that have spares, in the workspaces whose paths pass the test */
    synchronized List<Key> takeOver(Predicate<String> paths) {
        List<Key> keys = new ArrayList<>();
        for (InCluster kept : byCluster.values()) {
            if (kept.standingBy && paths.test(kept.path)) {
                kept.standingBy = false;
                keys.addAll(kept.byKey.keySet());
            }
        }
        return keys;
    }

    /** Whether another host may have called {@code gone} for it already. */
    synchronized boolean isSpare(Tombstone tombstone) {
        InCluster kept = byCluster.get(tombstone.last.key().cluster());
        return kept != null && kept.spares.containsKey(tombstone);
    }

    /** @param held the paths where no host calls {@code gone} now. Their spares are kept from now anew. */
    synchronized void expireSpares(Duration age, Predicate<String> held) {
        long now = nanos.getAsLong();
        List<Tombstone> old = new ArrayList<>();
        for (InCluster kept : byCluster.values()) {
            if (kept.standingBy && held.test(kept.path)) {
                kept.heldAt = now;
            } else if (kept.standingBy && now - kept.heldAt >= age.toNanos()) {
                kept.spares.entrySet().stream()
                        .takeWhile(spare -> now - spare.getValue() >= age.toNanos())
                        .forEach(spare -> old.add(spare.getKey()));
            }
        }
        old.forEach(this::remove);
    }

    /** The oldest of that key. */
    @Nullable
    synchronized Tombstone first(Key key) {
        InCluster kept = byCluster.get(key.cluster());
        Deque<Tombstone> all = kept == null ? null : kept.byKey.get(key);
        return all == null ? null : all.peek();
    }

    synchronized void remove(Tombstone tombstone) {
        Key key = tombstone.last.key();
        InCluster kept = byCluster.get(key.cluster());
        Deque<Tombstone> all = kept == null ? null : kept.byKey.get(key);
        if (kept == null || all == null || !all.remove(tombstone)) {
            return;
        }
        kept.failing = false;
        kept.spares.remove(tombstone);
        kept.bytes -= tombstone.last.weight();
        if (all.isEmpty()) {
            kept.byKey.remove(key);
        }
        if (--kept.count == 0) {
            forget(key.cluster());
        }
    }

    /** Null if the cluster has none. */
    @Nullable
    synchronized String pathOf(String cluster) {
        InCluster kept = byCluster.get(cluster);
        return kept == null ? null : kept.path;
    }

    synchronized void forget(String cluster) {
        byCluster.remove(cluster);
    }
}
