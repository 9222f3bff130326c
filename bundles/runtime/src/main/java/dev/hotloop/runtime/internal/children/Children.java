package dev.hotloop.runtime.internal.children;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.ServiceClusters;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a {@link ChildWatch} for each controller and service cluster that {@code ownsOn} names. They belong to the
 * controller's slot and keep no object of any bundle, so a swap does not touch them. Thread-safe.
 */
public final class Children implements AutoCloseable {
    private record Use(Slot slot, Source owner, String cluster) {}

    private final Registry registry;
    private final ClusterConnection provider;
    private final ServiceClusters clusters;
    private final Permit lease;
    private final Map<Use, ChildWatch> watches = new ConcurrentHashMap<>();

    /** The count of each cluster's disruptions when the controller's objects were last queued for them. */
    private final Map<Use, Long> madeUpFor = new HashMap<>();

    private volatile Map<Use, Set<ApiResource>> declared = Map.of();
    private boolean closed;

    /** @param lease refuses while this host may not act */
    public Children(Registry registry, ClusterConnection provider, ServiceClusters clusters, Permit lease) {
        this.registry = registry;
        this.provider = provider;
        this.clusters = clusters;
        this.lease = lease;
    }

    /**
     * To be called after the registry or a cluster has changed, and about once a second. A late call loses nothing: until
     * a kind is watched it is read from the server, and its first list wakes the owners.
     */
    public synchronized void follow() {
        declared = closed ? Map.of() : declarations();
        madeUpFor.keySet().retainAll(declared.keySet());
        declared.forEach(this::follow);
        Set.copyOf(watches.keySet()).stream()
                .filter(use -> !declared.containsKey(use))
                .forEach(this::unwatch);
    }

    /** Whether every kind of children has been listed, and no collector has anything to look at now. */
    public boolean isIdle() {
        return watches.values().stream().allMatch(watch -> watch.owned.isListed() && watch.collector.isIdle());
    }

    /** What is wrong with the service clusters. None of it makes the host unready. */
    public List<String> problems() {
        Set<String> used = declared.keySet().stream().map(Use::cluster).collect(Collectors.toSet());
        return Stream.concat(
                        clusters.problems(used).stream(),
                        watches.values().stream().flatMap(watch -> watch.collector.problem().stream()))
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        follow();
    }

    /** With no version left, the last one's declarations stay for its successor. */
    private Map<Use, Set<ApiResource>> declarations() {
        Map<Use, Set<ApiResource>> all = new HashMap<>();
        for (Slot slot : registry.slots()) {
            Collection<ControllerVersion<?>> versions =
                    slot.versionsIn(slot.assignment()).values();
            if (versions.isEmpty()) {
                declared.forEach((use, kinds) -> {
                    if (use.slot.equals(slot)) {
                        all.put(use, kinds);
                    }
                });
            }
            for (ControllerVersion<?> version : versions) {
                version.spec()
                        .ownedElsewhere()
                        .forEach(owned -> all.computeIfAbsent(
                                        new Use(slot, version.source(), owned.cluster()), use -> new HashSet<>())
                                .add(ApiResource.of(owned.kind())));
            }
        }
        return all;
    }

    private void follow(Use use, Set<ApiResource> kinds) {
        // Read first, so that a connection which replaces this one is made up for by the next call.
        long disruptions = clusters.disruptions(use.cluster);
        ServiceCluster cluster = clusters.find(use.cluster);
        if (cluster == null) {
            unwatch(use);
            return;
        }
        OwnedKinds owned = new OwnedKinds(use.slot, use.owner, provider, cluster, kinds);
        ChildWatch watch = watches.get(use);
        if (watch != null && watch.owned.equals(owned)) {
            watch.collector.review();
        } else {
            // The new one opens first, so that a watch which both need is not closed in between.
            watches.put(use, new ChildWatch(owned, lease));
            if (watch != null) {
                watch.close();
            }
        }
        if (madeUpFor.getOrDefault(use, 0L) != disruptions
                && cluster.isCurrent(ServiceCluster.NAMESPACES)
                && cluster.outage().isEmpty()) {
            madeUpFor.put(use, disruptions);
            Wake wake = Wake.replay("the cluster " + use.cluster + " was connected");
            provider.workspaces()
                    .forEach(workspace -> use.slot
                            .scheduler()
                            .enqueue(use.owner, Request.inCluster(workspace.cluster(), Request.ALL), wake));
        }
    }

    private void unwatch(Use use) {
        ChildWatch watch = watches.remove(use);
        if (watch != null) {
            watch.close();
        }
    }
}
