package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import dev.hotloop.runtime.spi.References;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks one version's mappers which objects an event concerns, and queues those. Thread-safe. */
final class Mapping {
    private static final Logger LOG = LoggerFactory.getLogger(Mapping.class);

    private final ControllerVersion<?> version;
    private final Scheduler scheduler;
    private final ClusterView cluster;
    private final Map<Kind<?>, Source> sources = new ConcurrentHashMap<>();
    /** The logical clusters whose events have been mapped to objects in another. */
    private final Set<String> reachOthers = ConcurrentHashMap.newKeySet();

    Mapping(ControllerVersion<?> version, Scheduler scheduler, ClusterView cluster) {
        this.version = version;
        this.scheduler = scheduler;
        this.cluster = cluster;
    }

    /** Runs the bundle's code. */
    void map(MapperBacklog.Item item, String clusterId, String path) {
        if (item instanceof MapperBacklog.Event event) {
            Watch<?> watch = event.watch();
            if (watch == null) {
                inspect(event.change(), path);
            } else if (EventFilter.isMapped(version.spec(), watch.kind(), event.change())) {
                map(watch, event.change(), path);
            }
        } else if (item instanceof MapperBacklog.Named named) {
            // For the controller's own kind, the gap that follows queues the object.
            Watch<?> watch = named.watch();
            if (watch != null) {
                Request source = named.key().request(path);
                List<Request> targets = watch.mapper() instanceof References references
                        ? referrers(references, source, named.type())
                        : targets(watch, source, current(watch, named.key()));
                wake(watch, source, targets, named.type(), 0);
            }
        } else if (item instanceof MapperBacklog.Gap gap) {
            // Objects that are about to leave too must not be reconciled as if their children were missing.
            wakeAll(clusterId, !gap.unbound(), "events were merged, since the mappers had fallen behind");
        }
    }

    /**
     * Queues whatever an unknown event in that logical cluster may concern. Runs no code of the bundle.
     *
     * @param itself whether to include that cluster's own objects
     */
    void wakeAll(String clusterId, boolean itself, String cause) {
        Stream<String> others = reachOthers.contains(clusterId)
                ? cluster.workspaces().stream().map(Workspace::cluster).filter(id -> !id.equals(clusterId))
                : Stream.empty();
        if (isChosen()) {
            Stream.concat(itself ? Stream.of(clusterId) : Stream.empty(), others)
                    .forEach(id -> scheduler.enqueue(
                            version.source(), Request.inCluster(id, Request.ALL), Wake.replay(cause)));
        }
    }

    private void inspect(Change change, String path) {
        Key key = change.object().key();
        // A version that gains the workspace later is given all its objects then.
        if (scheduler.routing().to().mayRouteTo(version.id(), path)) {
            String cause = EventFilter.cause(version.spec(), change);
            if (cause != null) {
                scheduler.enqueue(key, new Wake(cause, true, change.stamp()));
            }
        }
    }

    private void map(Watch<?> watch, Change change, String path) {
        Request source = change.object().key().request(path);
        if (watch.mapper() instanceof References references) {
            wake(watch, source, referrers(references, source, change.type()), change.type(), change.stamp());
            return;
        }
        Stored before = change.before();
        Set<Request> targets = new LinkedHashSet<>(before == null ? List.of() : targetsOfPast(watch, source, before));
        boolean exists = change.type() != Change.Type.DELETED && change.type() != Change.Type.UNBOUND;
        targets.addAll(
                exists
                        ? targetsOfPresent(watch, source, change.object())
                        : targetsOfPast(watch, source, change.object()));
        wake(watch, source, List.copyOf(targets), change.type(), change.stamp());
    }

    private List<Request> referrers(References references, Request source, Change.Type type) {
        // Such an event would wake nothing, so no index is built for it.
        if (type == Change.Type.KNOWN || !isChosen()) {
            return List.of();
        }
        try {
            return source.name().equals(Request.ALL)
                    ? List.of(source.all())
                    : References.namesOf(source).stream()
                            .flatMap(name ->
                                    cluster.find(version.source(), source.cluster(), references.index(), name).stream())
                            .map(key -> source.sibling(key.namespace(), key.name()))
                            .toList();
        } catch (Throwable failure) {
            LOG.warn(
                    "A lookup of references failed, so all of {} is queued: {}",
                    source.workspace(),
                    Failures.describe(failure));
            return List.of(source.all());
        }
    }

    private Source sourceOf(Watch<?> watch) {
        return sources.computeIfAbsent(watch.kind(), kind -> Source.of(version.spec(), kind));
    }

    /** For a state that the server no longer has. */
    private List<Request> targetsOfPast(Watch<?> watch, Request source, Stored state) {
        return state.isWhole() || watch.ownerOnly()
                ? targets(watch, source, state.orOutline())
                : targetsOfUnknown(watch, source);
    }

    private List<Request> targetsOfPresent(Watch<?> watch, Request source, Stored state) {
        try {
            Stored whole = watch.ownerOnly() ? state.orOutline() : cluster.load(sourceOf(watch), state);
            return whole == null ? targetsOfUnknown(watch, source) : targets(watch, source, whole);
        } catch (ApiException e) {
            return targetsOfUnknown(watch, source);
        }
    }

    private List<Request> targetsOfUnknown(Watch<?> watch, Request source) {
        wakeAll(source.cluster(), false, "a state of " + watch.kind().name() + " " + source + " was not kept");
        return targets(watch, source, null);
    }

    private void wake(Watch<?> watch, Request source, List<Request> targets, Change.Type type, long stamp) {
        if (!targets.stream().allMatch(target -> isSibling(source, target))) {
            reachOthers.add(source.cluster());
        }
        // A version is given every object when it begins to serve, which covers the events before that.
        if (type == Change.Type.KNOWN || targets.isEmpty() || !isChosen()) {
            return;
        }
        boolean unbound = type == Change.Type.UNBOUND;
        String deleted = sourceOf(watch).view().selective() ? " was deleted, or left the selector" : " was deleted";
        String verb = unbound ? " was unbound" : type == Change.Type.DELETED ? deleted : " changed";
        Wake wake =
                new Wake(watch.kind().name() + " " + source + verb, type != Change.Type.LISTED, unbound ? 0 : stamp);
        // The controller's own objects there leave too, and must not be reconciled as if their children were missing.
        boolean leaving =
                unbound && watch.kind().export().equals(version.source().export());
        for (Request target : targets) {
            if (!isSibling(source, target)) {
                scheduler.enqueue(version.source(), target, wake);
            } else if (!leaving) {
                scheduler.enqueue(version.source(), source.sibling(target.namespace(), target.name()), wake);
            }
        }
    }

    /** Null if it is absent or cannot be read now. */
    private @Nullable Stored current(Watch<?> watch, Key key) {
        try {
            return cluster.read(sourceOf(watch), key);
        } catch (ApiException e) {
            return null;
        }
    }

    private boolean isChosen() {
        Transition routing = scheduler.routing();
        return routing.from().isChosen(version.id()) || routing.to().isChosen(version.id());
    }

    private static boolean isSibling(Request source, Request target) {
        return target.cluster().isEmpty()
                ? target.workspace().isEmpty() || target.workspace().equals(source.workspace())
                : target.cluster().equals(source.cluster());
    }

    /** @param state null if it was not kept */
    private static <S> List<Request> targets(Watch<S> watch, Request source, @Nullable Stored state) {
        try {
            if (state == null) {
                return List.copyOf(watch.mapper().unreadable(source));
            }
            S object;
            try {
                object = state.decode(watch.kind());
            } catch (ApiException e) {
                LOG.warn("A mapper cannot be given {} {}: {}", watch.kind().name(), source, e.getMessage());
                return List.copyOf(watch.mapper().unreadable(source));
            }
            return List.copyOf(watch.mapper().map(source, object));
        } catch (Throwable failure) {
            LOG.warn(
                    "The mapper for {} {} failed, so every object of that workspace is queued: {}",
                    watch.kind().name(),
                    source,
                    Failures.describe(failure));
            return List.of(source.all());
        }
    }
}
