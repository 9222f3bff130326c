package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.topology.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says where a logical cluster's keys go now: to a version, on hold, or nowhere. Guarded by the scheduler's lock, except
 * for {@link #routing}.
 */
final class Router {
    private static final Route UNBOUND = new Route.Held("The workspace's binding is not complete, or has no path yet.");

    private final ClusterView cluster;
    private final Tombstones tombstones;
    private final Function<VersionId, @Nullable ControllerVersion<?>> versions;
    /** By path, the logical clusters whose keys are held until a scope answers. */
    private final Map<String, Set<String>> undecided = new HashMap<>();

    private volatile Transition routing = Transition.settled(Assignment.NOTHING);

    /** @param versions gives null for one that is not attached */
    Router(ClusterView cluster, Tombstones tombstones, Function<VersionId, @Nullable ControllerVersion<?>> versions) {
        this.cluster = cluster;
        this.tombstones = tombstones;
        this.versions = versions;
    }

    Transition routing() {
        return routing;
    }

    void switchTo(Transition next) {
        routing = next;
    }

    /** The logical clusters that were held until a scope answered for the path. Each is given once. */
    Set<String> answered(String path) {
        return Objects.requireNonNullElse(undecided.remove(path), Set.of());
    }

    /** Like {@link Transition#route}, but holds a workspace whose cache is incomplete. Null to drop its keys. */
    @Nullable
    Route route(String clusterId) {
        String path = pathOf(clusterId);
        Route route = path == null ? UNBOUND : routing.route(path);
        if (path != null && route.equals(Assignment.UNDECIDED)) {
            undecided.computeIfAbsent(path, same -> new HashSet<>()).add(clusterId);
        }
        if (route instanceof Route.Elsewhere) {
            if (route.equals(Assignment.OTHER_HOST)) {
                tombstones.standBy(clusterId);
            } else {
                tombstones.forget(clusterId);
            }
            return null;
        }
        ControllerVersion<?> owner = route instanceof Route.To to ? versions.apply(to.version()) : null;
        if (owner == null) {
            return route;
        }
        if (!cluster.binds(clusterId, owner.source().export())) {
            return tombstones.pathOf(clusterId) != null ? route : UNBOUND;
        }
        Source pending = cluster.pending(owner.sources(), clusterId);
        return pending == null
                ? route
                : new Route.Held("The kind " + pending.resource() + " of the export " + pending.export()
                        + " has not been listed yet, or its claim or endpoint is changing.");
    }

    /** Tombstones keep a path after its workspace has unbound. */
    @Nullable
    String pathOf(String clusterId) {
        String path = cluster.pathOf(clusterId);
        return path != null ? path : tombstones.pathOf(clusterId);
    }
}
