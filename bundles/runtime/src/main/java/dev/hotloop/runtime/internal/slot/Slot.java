package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that belongs to a controller's name and outlives its code: its work, its history and its hold on the watches.
 * While no version is plugged in it keeps no object of any bundle, and goes on collecting changes for the next.
 */
final class Slot implements Topology.Listener {
    static final String CREATED = "created";

    /**
     * What the versions watch and offer, or what the last one did.
     *
     * @param offers the names of the interfaces
     */
    record Interests(Set<Source> own, Set<Source> all, boolean everyChange, Set<String> offers) {}

    final String name;
    final Family family;
    final Machinery machinery;
    final Work work;
    final History history;
    /** The installed bundles that have registered this controller. */
    final Set<Long> bundleIds = ConcurrentHashMap.newKeySet();
    /** When a version was last unplugged, by {@link System#nanoTime}. */
    volatile long unpluggedAt = System.nanoTime();

    private final Topology topology;
    private final Registration listening;
    // Both are guarded by the family's lock.
    private final Map<Source, Registration> subscriptions = new HashMap<>();
    private final Map<Source, Registration> holds = new HashMap<>();
    private volatile Interests interests = new Interests(Set.of(), Set.of(), false, Set.of());

    Slot(String name, Family family, Machinery machinery) {
        this.name = name;
        this.family = family;
        this.machinery = machinery;
        this.topology = machinery.topology();
        this.work = new Work(name, machinery);
        this.history = new History(machinery);
        this.listening = topology.listen(this);
    }

    Assignment assignment() {
        return work.current();
    }

    Interests interests() {
        return interests;
    }

    /** Whether the version has been chosen, or is about to be. */
    boolean chooses(Version<?> version) {
        return work.current().chose(version) || work.next().chose(version);
    }

    /** Holds exactly the watches that these versions need. Without any version, the last ones stay. */
    void watchFor(Collection<Version<?>> versions) {
        if (versions.isEmpty()) {
            return;
        }
        Interests wanted = new Interests(
                versions.stream().map(version -> version.source).collect(Collectors.toUnmodifiableSet()),
                versions.stream().flatMap(version -> version.sources.stream()).collect(Collectors.toUnmodifiableSet()),
                versions.stream().anyMatch(version -> version.plan.everyChange()),
                versions.stream()
                        .flatMap(version -> version.plan.offers().stream())
                        .map(ControllerSpec.Offer::api)
                        .map(Class::getName)
                        .collect(Collectors.toUnmodifiableSet()));
        interests = wanted;
        keep(holds, wanted.all, source -> topology.hold(source, null));
        keep(subscriptions, wanted.own, source -> topology.hold(source, change -> changed(source, change)));
    }

    void close() {
        listening.close();
        subscriptions.values().forEach(Registration::close);
        holds.values().forEach(Registration::close);
    }

    /**
     * Queues what the request names, so far as it is cached: an object that comes later is queued by its own event.
     *
     * @return how many objects that is
     */
    int request(Source source, Request request, Wake wake) {
        Workspace workspace = topology.directory().find(request.cluster(), request.workspace());
        Store store = workspace == null ? null : topology.store(source, workspace.cluster());
        if (workspace == null || store == null) {
            return 0;
        }
        Key key = new Key(workspace.cluster(), request.namespace(), request.name());
        List<Key> keys = request.name().equals(Request.ALL)
                ? store.list(workspace.cluster()).stream().map(Stored::key).toList()
                : store.get(key) == null ? List.of() : List.of(key);
        work.addAll(keys, wake);
        return keys.size();
    }

    void replay(Source source, Workspace workspace, String cause) {
        request(source, Request.inCluster(workspace.cluster(), Request.ALL), Wake.replay(cause));
    }

    @Override
    public void workspaceChanged(String cluster, String export) {
        Interests now = interests;
        if (now.all.stream().noneMatch(source -> source.export().equals(export))) {
            return;
        }
        Workspace workspace = topology.directory().inCluster(cluster);
        if (workspace == null || !binds(workspace)) {
            abandon(cluster);
            return;
        }
        work.reroute(cluster);
        now.own.forEach(source -> replay(source, workspace, "the workspace's binding of " + export + " changed"));
    }

    @Override
    public void watchesChanged() {
        work.rerouteHeld();
    }

    private void abandon(String cluster) {
        work.abandon(cluster, () -> binds(topology.directory().inCluster(cluster)));
    }

    private boolean binds(@Nullable Workspace workspace) {
        return workspace != null
                && interests.own.stream()
                        .anyMatch(source -> workspace.endpoints().containsKey(source.export()));
    }

    private void changed(Source source, Change change) {
        Stored object = change.object();
        switch (change.type()) {
            case KNOWN -> {}
            case LISTED -> work.add(object.key(), Wake.replay("listed"));
            case CREATED -> work.add(object.key(), new Wake(CREATED, true, change.stamp()));
            case CHANGED -> {
                Stored before = change.before();
                if (before != null && before.deleting() != object.deleting()) {
                    work.add(object.key(), new Wake("its deletion began", true, change.stamp()));
                } else if (interests.everyChange || EventFilter.alwaysWakes(change)) {
                    work.add(object.key(), new Wake("changed", true, change.stamp()));
                }
            }
            case DELETED, UNBOUND -> {
                Workspace workspace =
                        topology.directory().inCluster(object.key().cluster());
                if (workspace == null) {
                    // Its other keys come back with the replay, should the binding still arrive.
                    abandon(object.key().cluster());
                } else {
                    boolean deleted = change.type() == Change.Type.DELETED;
                    work.bury(
                            new Tombstones.Tombstone(
                                    source.resource(),
                                    object,
                                    workspace.path(),
                                    deleted ? Gone.Reason.DELETED : Gone.Reason.UNBOUND),
                            Wake.fresh(deleted ? "deleted" : "its workspace unbound"));
                }
            }
        }
    }

    /** Takes the new ones first, so that a watch which both need is not dropped in between. */
    private static void keep(Map<Source, Registration> held, Set<Source> wanted, Function<Source, Registration> hold) {
        wanted.forEach(source -> held.computeIfAbsent(source, hold));
        Map.copyOf(held).forEach((source, registration) -> {
            if (!wanted.contains(source)) {
                held.remove(source);
                registration.close();
            }
        });
    }
}
