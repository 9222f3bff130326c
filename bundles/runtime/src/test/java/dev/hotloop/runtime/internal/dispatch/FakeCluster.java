package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Caches that a test fills by hand, for one workspace and any further tenants. */
public final class FakeCluster implements ClusterView {
    @ApiKind(group = "test.example", plural = "widgets", export = "shop")
    record Widget(Meta metadata) implements Resource {}

    @ApiKind(group = "test.example", plural = "parts", export = "shop")
    record Part(Meta metadata) implements Resource {}

    public static final String ID = "c1";
    public static final String PATH = "root:shop";
    public static final Kind<Untyped> WIDGET = Kind.of(Widget.class).untyped();
    public static final Kind<Untyped> PART = Kind.of(Part.class).untyped();

    public volatile boolean deletionsAreReal = true;
    /** Tells the logical clusters in which nothing is found, as outside a sharded host's share. */
    public volatile Predicate<String> uncached = cluster -> false;

    final Set<Source> everywhere = ConcurrentHashMap.newKeySet();
    private volatile boolean bound = true;
    private volatile Source pending;
    private final Map<String, Workspace> tenants = new ConcurrentHashMap<>();
    private final Map<Source, Map<Key, Stored>> objects = new ConcurrentHashMap<>();
    private final Map<Source, List<Consumer<Change>>> watchers = new ConcurrentHashMap<>();
    private final List<Topology.Listener> listeners = new CopyOnWriteArrayList<>();

    /** @param metadata further fields, each after a comma, with ' for quotes */
    public static Stored object(String name, String uid, int version, int generation, String metadata) {
        String json = "{'metadata':{'name':'%s','uid':'%s','resourceVersion':'%d','generation':%d%s}}"
                .formatted(name, uid, version, generation, metadata);
        return Scanner.scan(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8), ID);
    }

    public static Stored object(String name) {
        return object(name, name, 1, 1, "");
    }

    /** Binds the tenant, whose path is {@code root:TENANT}, and gives an object of it with that much padding. */
    public Stored objectIn(String tenant, String name, int version, int padding) {
        tenants.putIfAbsent(tenant, new Workspace(tenant, "root:" + tenant, Map.of()));
        String json = "{'metadata':{'name':'%s','uid':'%s','resourceVersion':'%d'},'spec':{'text':'%s'}}"
                .formatted(name, name, version, "x".repeat(padding));
        return Scanner.scan(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8), tenant);
    }

    public void put(Kind<?> kind, String tenant, String name) {
        put(kind, objectIn(tenant, name, 1, 0));
    }

    public synchronized void delete(Kind<?> kind, Stored object) {
        tell(kind, new Change(Change.Type.DELETED, objectsOf(Source.of(kind)).remove(object.key())));
    }

    public synchronized void put(Kind<?> kind, Stored object) {
        Stored before = objectsOf(Source.of(kind)).put(object.key(), object);
        tell(kind, new Change(before == null ? Change.Type.CREATED : Change.Type.CHANGED, object, before, false));
    }

    public synchronized void remove(Kind<?> kind, String name, Change.Type why) {
        tell(kind, new Change(why, objectsOf(Source.of(kind)).remove(new Key(ID, "", name))));
    }

    public void setBound(boolean now) {
        bound = now;
        listeners.forEach(listener -> listener.workspaceChanged(ID, WIDGET.export()));
    }

    /** @param kind null for none */
    public void setPending(Kind<?> kind) {
        pending = kind == null ? null : Source.of(kind);
        listeners.forEach(Topology.Listener::watchesChanged);
    }

    @Override
    public Collection<Workspace> workspaces() {
        List<Workspace> all = new ArrayList<>(tenants.values());
        all.add(new Workspace(ID, PATH, Map.of()));
        return bound ? all : List.of();
    }

    @Override
    public String pathOf(String cluster) {
        return !bound ? null : cluster.equals(ID) ? PATH : "root:" + cluster;
    }

    @Override
    public boolean binds(String cluster, String export) {
        return bound;
    }

    @Override
    public Source pending(Collection<Source> sources, String cluster) {
        Source now = pending;
        return sources.contains(now) ? now : null;
    }

    @Override
    public synchronized Stored read(Source source, Key key) {
        return objectsOf(source).get(key);
    }

    @Override
    public Stored load(Source source, Stored object) {
        return object.isWhole() ? object : read(source, object.key());
    }

    @Override
    public synchronized List<Key> find(Source source, Request request) {
        return objectsOf(source).keySet().stream()
                .filter(key -> request.cluster().isEmpty()
                        ? request.workspace().equals(pathOf(key.cluster()))
                        : request.cluster().equals(key.cluster()))
                .filter(key ->
                        request.name().equals(Request.ALL) || request.name().equals(key.name()))
                .filter(key -> !uncached.test(key.cluster()))
                .toList();
    }

    /** It has no indexes, so any object may have the value. */
    @Override
    public List<Key> find(Source source, String cluster, Index<?> index, String value) {
        return find(source, Request.inCluster(cluster, Request.ALL));
    }

    @Override
    public boolean isUncached(Source source, String cluster) {
        return uncached.test(cluster);
    }

    @Override
    public Gone.Reason whyGone(Source source, Stored last) {
        return deletionsAreReal ? Gone.Reason.DELETED : null;
    }

    @Override
    public Registration watch(Source source, Consumer<Change> listener) {
        Consumer<Change> watcher = listener != null ? listener : change -> {};
        watchers.computeIfAbsent(source, same -> new CopyOnWriteArrayList<>()).add(watcher);
        return () -> watchers.get(source).remove(watcher);
    }

    @Override
    public Registration watchEverywhere(Source source) {
        everywhere.add(source);
        return () -> everywhere.remove(source);
    }

    @Override
    public Registration listen(Topology.Listener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private Map<Key, Stored> objectsOf(Source source) {
        return objects.computeIfAbsent(source, same -> new LinkedHashMap<>());
    }

    private void tell(Kind<?> kind, Change change) {
        watchers.getOrDefault(Source.of(kind), List.of()).forEach(watcher -> watcher.accept(change));
    }
}
