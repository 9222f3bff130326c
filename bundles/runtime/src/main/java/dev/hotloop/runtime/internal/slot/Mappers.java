package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.Collection;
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

/** Runs one version's mappers, on a thread of their own, so that a slow one holds up no watch. */
final class Mappers implements Topology.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Mappers.class);

    private sealed interface News {}

    /** @param path as it was when the change came, or null if the workspace's binding had not been seen */
    private record Event(
            ControllerSpec.Watch<?> watch,
            Change change,
            @Nullable String path) implements News {}

    /** An update of metadata or status on the controller's own kind. */
    private record Update(Change change) implements News {}

    private record Arrival(String cluster) implements News {}

    private record Place(ControllerSpec.Watch<?> watch, Key key) {}

    private final Version<?> version;
    private final Topology topology;
    private final BlockingQueue<News> inbox = new LinkedBlockingQueue<>();
    /** The latest state of each object whose workspace has no path yet. Touched only by the thread. */
    private final Map<String, Map<Place, Event>> early = new HashMap<>();

    private Mappers(Version<?> version) {
        this.version = version;
        this.topology = version.slot.machinery.topology();
    }

    static Registration start(Version<?> version) {
        Mappers mappers = new Mappers(version);
        List<Registration> inputs = new ArrayList<>(List.of(mappers.topology.listen(mappers)));
        for (ControllerSpec.Watch<?> watch : version.plan.watches()) {
            inputs.add(mappers.topology.hold(
                    Source.of(watch.kind()),
                    change -> mappers.inbox.add(new Event(
                            watch, change, mappers.pathOf(change.object().key().cluster())))));
        }
        if (EventFilter.inspects(version.plan)) {
            inputs.add(mappers.topology.hold(version.source, change -> {
                if (change.type() == Change.Type.CHANGED && !EventFilter.alwaysWakes(change)) {
                    mappers.inbox.add(new Update(change));
                }
            }));
        }
        Thread thread = version.thread("mappers", mappers::run);
        return () -> {
            inputs.forEach(Registration::close);
            // One more piece of news, in case a mapper swallows the interrupt.
            mappers.inbox.add(new Arrival(""));
            thread.interrupt();
        };
    }

    @Override
    public void workspaceChanged(String cluster, String export) {
        inbox.add(new Arrival(cluster));
    }

    @Override
    public void watchesChanged() {}

    private void run() {
        while (!version.closed) {
            try {
                News news = inbox.take();
                if (news instanceof Event event) {
                    take(event);
                } else if (news instanceof Update update) {
                    inspect(update.change);
                } else if (news instanceof Arrival arrival) {
                    catchUp(arrival.cluster, pathOf(arrival.cluster));
                }
            } catch (InterruptedException e) {
                // The loop's condition says whether that was the close.
            }
        }
    }

    private void inspect(Change change) {
        Key key = change.object().key();
        String path = pathOf(key.cluster());
        // A version is replayed a workspace's objects when it gains the workspace, so it skips those of others.
        if (path != null && version.slot.work.next().gives(version, path)) {
            String cause = EventFilter.cause(version.plan, change);
            if (cause != null) {
                version.slot.work.add(key, new Wake(cause, true, change.stamp()));
            }
        }
    }

    private void take(Event event) {
        Key key = event.change.object().key();
        String path = event.path != null ? event.path : pathOf(key.cluster());
        if (path != null) {
            catchUp(key.cluster(), path);
            map(event.watch, event.change, path);
            return;
        }
        Map<Place, Event> waiting = early.computeIfAbsent(key.cluster(), cluster -> new LinkedHashMap<>());
        if (event.change.type() == Change.Type.DELETED || event.change.type() == Change.Type.UNBOUND) {
            waiting.remove(new Place(event.watch, key));
        } else {
            waiting.put(new Place(event.watch, key), event);
        }
        if (waiting.isEmpty()) {
            early.remove(key.cluster());
        }
    }

    private void catchUp(String cluster, @Nullable String path) {
        Map<Place, Event> waiting = path == null ? null : early.remove(cluster);
        if (path != null && waiting != null) {
            waiting.values()
                    .forEach(event -> map(event.watch, new Change(Change.Type.LISTED, event.change.object()), path));
        }
    }

    private <S> void map(ControllerSpec.Watch<S> watch, Change change, String path) {
        Stored object = change.object();
        Request source = object.key().request(path);
        Set<Request> targets = new LinkedHashSet<>();
        for (Stored state : change.before() == null ? List.of(object) : List.of(change.before(), object)) {
            try {
                targets.addAll(List.copyOf(targets(watch, source, state)));
            } catch (Throwable failure) {
                LOG.warn(
                        "The mapper for {} {} failed, so every object of that workspace is queued: {}",
                        watch.kind().name(),
                        source,
                        Failures.describe(failure));
                targets.add(source.all());
            }
        }
        // A version is replayed everything when it begins to serve, which covers what was cached before.
        if (change.type() != Change.Type.KNOWN && !targets.isEmpty() && version.slot.chooses(version)) {
            boolean unbound = change.type() == Change.Type.UNBOUND;
            String cause = watch.kind().name() + " " + source
                    + (unbound ? " was unbound" : change.type() == Change.Type.DELETED ? " was deleted" : " changed");
            Wake wake = new Wake(cause, change.type() != Change.Type.LISTED, unbound ? 0 : change.stamp());
            // The controller's own objects there are leaving too, and must not be reconciled as if children were
            // missing.
            boolean leaving = unbound && watch.kind().export().equals(version.source.export());
            for (Request target : targets) {
                boolean placed =
                        !target.cluster().isEmpty() || !target.workspace().isEmpty();
                boolean sibling = !placed
                        || (target.cluster().isEmpty()
                                ? target.workspace().equals(path)
                                : target.cluster().equals(source.cluster()));
                if (!(leaving && sibling)) {
                    version.slot.request(
                            version.source, placed ? target : source.sibling(target.namespace(), target.name()), wake);
                }
            }
        }
    }

    private static <S> Collection<Request> targets(ControllerSpec.Watch<S> watch, Request source, Stored state) {
        S object;
        try {
            object = state.decode(watch.kind());
        } catch (ApiException.Invalid e) {
            LOG.warn("A mapper cannot be given {} {}: {}", watch.kind().name(), source, e.getMessage());
            return watch.mapper().unreadable(source);
        }
        return watch.mapper().map(source, object);
    }

    private @Nullable String pathOf(String cluster) {
        Workspace workspace = topology.directory().inCluster(cluster);
        return workspace == null ? null : workspace.path();
    }
}
