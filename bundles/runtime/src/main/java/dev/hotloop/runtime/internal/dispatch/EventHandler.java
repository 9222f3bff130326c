package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.dispatch.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.References;
import dev.hotloop.runtime.spi.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps one controller's kinds watched, and queues the changes of its own kind. It runs on the watches' threads and
 * keeps no object of any bundle, so it goes on while no version is registered.
 */
public final class EventHandler implements Topology.Listener {
    /** What the registered versions watch, or what the last one did. */
    public record Watched(Set<Source> own, Set<Source> all, boolean everyChange) {}

    private final ClusterView cluster;
    private final Scheduler scheduler;
    private final Registration listening;
    // These three need no lock, since watchFor and close are never called concurrently.
    private final Map<Source, Registration> subscriptions = new HashMap<>();
    private final Map<Source, Registration> watches = new HashMap<>();
    private final Map<Source, Registration> everywhere = new HashMap<>();
    private volatile Watched watched = new Watched(Set.of(), Set.of(), false);

    public EventHandler(ClusterView cluster, Scheduler scheduler) {
        this.cluster = cluster;
        this.scheduler = scheduler;
        this.listening = cluster.listen(this);
    }

    public Watched watched() {
        return watched;
    }

    /** Watches exactly the kinds that these versions need. */
    public void watchFor(List<ControllerVersion<?>> versions) {
        Watched wanted = new Watched(
                versions.stream().map(ControllerVersion::source).collect(Collectors.toUnmodifiableSet()),
                versions.stream()
                        .flatMap(version -> version.sources().stream())
                        .collect(Collectors.toUnmodifiableSet()),
                versions.stream().anyMatch(version -> version.spec().everyChange()));
        watched = wanted;
        retain(
                everywhere,
                versions.stream().flatMap(EventHandler::needPastStates).collect(Collectors.toSet()),
                cluster::watchEverywhere);
        retain(watches, wanted.all, source -> cluster.watch(source, null));
        retain(subscriptions, wanted.own, source -> cluster.watch(source, change -> changed(source, change)));
    }

    public void close() {
        listening.close();
        subscriptions.values().forEach(Registration::close);
        watches.values().forEach(Registration::close);
        everywhere.values().forEach(Registration::close);
    }

    @Override
    public void workspaceChanged(String clusterId, String export) {
        Watched now = watched;
        if (now.all.stream().noneMatch(source -> source.export().equals(export))) {
            return;
        }
        if (!isBound(clusterId)) {
            discard(clusterId);
            return;
        }
        scheduler.reroute(clusterId);
        Wake wake = Wake.replay("the workspace's binding of " + export + " changed");
        now.own.forEach(source -> scheduler.enqueue(source, Request.inCluster(clusterId, Request.ALL), wake));
    }

    @Override
    public void watchesChanged() {
        scheduler.rerouteHeld();
    }

    private void changed(Source source, Change change) {
        Stored object = change.object();
        switch (change.type()) {
            case KNOWN -> {}
            case LISTED -> scheduler.enqueue(object.key(), Wake.replay("listed"));
            case CREATED -> scheduler.enqueue(object.key(), Wake.created(change.stamp()));
            case CHANGED -> {
                if (watched.everyChange || EventFilter.alwaysWakes(change)) {
                    Stored before = change.before();
                    boolean deletionBegan = before != null && before.deleting() != object.deleting();
                    scheduler.enqueue(
                            object.key(),
                            deletionBegan
                                    ? new Wake(Wake.Type.DELETED, "its deletion began", true, change.stamp())
                                    : new Wake("changed", true, change.stamp()));
                }
            }
            case DELETED -> removed(source, object, Gone.Reason.DELETED, "deleted");
            case UNBOUND -> removed(source, object, Gone.Reason.UNBOUND, "its workspace unbound");
        }
    }

    private void removed(Source source, Stored last, Gone.Reason reason, String cause) {
        if (Stage.of(source.export()) != null) {
            // Leaving a stage is no deletion, and its controller has no `gone`.
            return;
        }
        String path = cluster.pathOf(last.key().cluster());
        if (path == null) {
            // The binding has not been seen. If it still arrives, its replay queues the other keys again.
            discard(last.key().cluster());
        } else {
            scheduler.addTombstone(
                    new Tombstone(source.resource(), last, path, reason), new Wake(Wake.Type.DELETED, cause, true, 0));
        }
    }

    private void discard(String clusterId) {
        scheduler.discardUnless(clusterId, () -> isBound(clusterId));
    }

    private boolean isBound(String clusterId) {
        return watched.own.stream().anyMatch(source -> cluster.binds(clusterId, source.export()));
    }

    /**
     * The kinds of which the version needs earlier states in other hosts' workspaces, which no list can give later. After a
     * take-over {@code gone} needs the last state, and an author's mapper may lead from any workspace into this host's.
     */
    private static Stream<Source> needPastStates(ControllerVersion<?> version) {
        ControllerSpec<?> spec = version.spec();
        return Stream.concat(
                spec.gone() == null ? Stream.empty() : Stream.of(version.source()),
                spec.watches().stream()
                        .filter(watch -> !watch.ownerOnly() && !(watch.mapper() instanceof References))
                        .map(watch -> Source.of(spec, watch.kind())));
    }

    /** Opens the new ones first, so that a watch which old and new share is not closed in between. */
    private static void retain(
            Map<Source, Registration> open, Set<Source> wanted, Function<Source, Registration> opener) {
        wanted.forEach(source -> open.computeIfAbsent(source, opener));
        Map.copyOf(open).forEach((source, registration) -> {
            if (!wanted.contains(source)) {
                open.remove(source);
                registration.close();
            }
        });
    }
}
