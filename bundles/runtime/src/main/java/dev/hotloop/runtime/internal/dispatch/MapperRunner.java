package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the code with which one version looks at events: its mappers, and {@link EventFilter#cause}. That has a thread of
 * its own, so that slow code delays no watch.
 */
public final class MapperRunner implements Topology.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(MapperRunner.class);

    private record WatchedKey(Watch<?> watch, Key key) {}

    private final ControllerVersion<?> version;
    private final Scheduler scheduler;
    private final ClusterView cluster;
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    /** By logical cluster, the latest states that came before the workspace had a path. Only the thread uses it. */
    private final Map<String, Map<WatchedKey, Stored>> deferred = new HashMap<>();

    private volatile boolean closed;

    private MapperRunner(ControllerVersion<?> version, Scheduler scheduler, ClusterView cluster) {
        this.version = version;
        this.scheduler = scheduler;
        this.cluster = cluster;
    }

    /** Starts no thread for a version that has no such code. */
    public static Registration start(ControllerVersion<?> version, Scheduler scheduler, ClusterView cluster) {
        boolean needed = !version.spec().watches().isEmpty() || EventFilter.inspects(version.spec());
        return needed ? new MapperRunner(version, scheduler, cluster).start() : () -> {};
    }

    private Registration start() {
        List<Registration> inputs = new ArrayList<>(List.of(cluster.listen(this)));
        for (Watch<?> watch : version.spec().watches()) {
            inputs.add(cluster.watch(Source.of(watch.kind()), change -> {
                // Looked up now, since the workspace may have unbound by the time that the thread gets here.
                String path = cluster.pathOf(change.object().key().cluster());
                inbox.add(() -> mapOrDefer(watch, change, path));
            }));
        }
        if (EventFilter.inspects(version.spec())) {
            inputs.add(cluster.watch(version.source(), change -> {
                if (change.type() == Change.Type.CHANGED && !EventFilter.alwaysWakes(change)) {
                    inbox.add(() -> inspect(change));
                }
            }));
        }
        Thread thread = version.startThread("mappers", this::run);
        return () -> {
            closed = true;
            inputs.forEach(Registration::close);
            // Ends the wait even if a mapper swallows the interrupt.
            inbox.add(() -> {});
            thread.interrupt();
        };
    }

    @Override
    public void workspaceChanged(String clusterId, String export) {
        inbox.add(() -> mapDeferred(clusterId, cluster.pathOf(clusterId)));
    }

    @Override
    public void watchesChanged() {}

    private void run() {
        while (!closed) {
            try {
                inbox.take().run();
            } catch (InterruptedException e) {
                // The loop's condition says whether that was the close.
            }
        }
    }

    private void inspect(Change change) {
        Key key = change.object().key();
        String path = cluster.pathOf(key.cluster());
        // A version that gains the workspace later is given all its objects then.
        if (path != null && scheduler.routing().to().routesTo(version.id(), path)) {
            String cause = EventFilter.cause(version.spec(), change);
            if (cause != null) {
                scheduler.enqueue(key, new Wake(cause, true, change.stamp()));
            }
        }
    }

    private void mapOrDefer(Watch<?> watch, Change change, @Nullable String pathAtEvent) {
        Key key = change.object().key();
        String path = pathAtEvent != null ? pathAtEvent : cluster.pathOf(key.cluster());
        if (path != null) {
            mapDeferred(key.cluster(), path);
            map(watch, change, path);
            return;
        }
        Map<WatchedKey, Stored> waiting = deferred.computeIfAbsent(key.cluster(), same -> new LinkedHashMap<>());
        if (change.type() == Change.Type.DELETED || change.type() == Change.Type.UNBOUND) {
            waiting.remove(new WatchedKey(watch, key));
        } else {
            waiting.put(new WatchedKey(watch, key), change.object());
        }
        if (waiting.isEmpty()) {
            deferred.remove(key.cluster());
        }
    }

    private void mapDeferred(String clusterId, @Nullable String path) {
        Map<WatchedKey, Stored> waiting = path == null ? null : deferred.remove(clusterId);
        if (path != null && waiting != null) {
            waiting.forEach((key, object) -> map(key.watch, new Change(Change.Type.LISTED, object), path));
        }
    }

    private void map(Watch<?> watch, Change change, String path) {
        Request source = change.object().key().request(path);
        Stored before = change.before();
        Set<Request> targets = new LinkedHashSet<>(before == null ? List.of() : targets(watch, source, before));
        targets.addAll(targets(watch, source, change.object()));
        Transition routing = scheduler.routing();
        boolean chosen = routing.from().isChosen(version.id()) || routing.to().isChosen(version.id());
        // A version is given every object when it begins to serve, which covers the events before that.
        if (change.type() == Change.Type.KNOWN || targets.isEmpty() || !chosen) {
            return;
        }
        boolean unbound = change.type() == Change.Type.UNBOUND;
        String verb = unbound ? " was unbound" : change.type() == Change.Type.DELETED ? " was deleted" : " changed";
        Wake wake = new Wake(
                watch.kind().name() + " " + source + verb,
                change.type() != Change.Type.LISTED,
                unbound ? 0 : change.stamp());
        // The controller's own objects there leave too, and must not be reconciled as if their children were missing.
        boolean leaving =
                unbound && watch.kind().export().equals(version.source().export());
        for (Request target : targets) {
            boolean sibling = target.cluster().isEmpty()
                    ? target.workspace().isEmpty() || target.workspace().equals(path)
                    : target.cluster().equals(source.cluster());
            if (!sibling) {
                scheduler.enqueue(version.source(), target, wake);
            } else if (!leaving) {
                scheduler.enqueue(version.source(), source.sibling(target.namespace(), target.name()), wake);
            }
        }
    }

    private static <S> List<Request> targets(Watch<S> watch, Request source, Stored state) {
        try {
            S object;
            try {
                object = state.decode(watch.kind());
            } catch (ApiException.Invalid e) {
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
