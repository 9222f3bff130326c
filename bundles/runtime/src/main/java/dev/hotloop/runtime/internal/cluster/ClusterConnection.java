package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cache.Usage;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.topology.Health;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.topology.ServerProbe;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.internal.transport.Connector;
import dev.hotloop.runtime.internal.transport.Server;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One API server: its credentials, transport, topology and caches. Connections share no state. Thread-safe. */
public final class ClusterConnection implements ClusterView, AutoCloseable {
    private final Connector connector;
    private final Server server;
    private final Topology topology;

    /** @param provider the path of the workspace that holds the exports */
    public ClusterConnection(
            Connector connector, String provider, Supplier<RuntimeConfig> settings, Observers observers) {
        this.connector = connector;
        this.server = connector.server(() -> settings.get().request(), observers);
        this.topology = new Topology(server, new ServerProbe(server, connector::access, provider), settings);
    }

    public void start() {
        topology.start();
    }

    /** @throws KubeconfigException if the kubeconfig has never been usable */
    public String url() {
        ServerInfo serverInfo = topology.serverInfo();
        return serverInfo != null ? serverInfo.base() : connector.access().base();
    }

    public Server server() {
        return server;
    }

    /** The same server, for the hosts' Leases: with a timeout of its own, and not reported to observers. */
    public Server server(Supplier<Duration> timeout) {
        return connector.server(timeout, new Observers());
    }

    public Topology topology() {
        return topology;
    }

    @Override
    public Collection<Workspace> workspaces() {
        return topology.directory().all();
    }

    /** By the request's cluster if it has one, else by its path. */
    public @Nullable Workspace workspaceOf(Request request) {
        return topology.directory().find(request.cluster(), request.workspace());
    }

    /** By logical cluster. */
    public Map<String, Usage> cacheUsage() {
        return topology.cacheUsage();
    }

    public Health health() {
        return topology.health();
    }

    @Override
    public @Nullable String pathOf(String cluster) {
        Workspace workspace = topology.directory().inCluster(cluster);
        return workspace == null ? null : workspace.path();
    }

    @Override
    public boolean binds(String cluster, String export) {
        Workspace workspace = topology.directory().inCluster(cluster);
        return workspace != null && workspace.endpoints().containsKey(export);
    }

    @Override
    public @Nullable Source pending(Collection<Source> sources, String cluster) {
        return topology.pending(sources, topology.directory().inCluster(cluster));
    }

    @Override
    public @Nullable Stored read(Source source, Key key) {
        Store store = topology.store(source, key.cluster());
        Stored object = store == null ? null : store.getAnnounced(key);
        return object == null ? null : load(source, object);
    }

    @Override
    public @Nullable Stored load(Source source, Stored object) {
        return topology.load(source, object);
    }

    @Override
    public List<Key> find(Source source, Request request) {
        Workspace workspace = workspaceOf(request);
        Store store = workspace == null ? null : topology.store(source, workspace.cluster());
        if (workspace == null || store == null) {
            return List.of();
        }
        if (request.name().equals(Request.ALL)) {
            return store.list(workspace.cluster()).stream()
                    .sorted(Stored.NEWEST_FIRST)
                    .map(Stored::key)
                    .toList();
        }
        Key key = new Key(workspace.cluster(), request.namespace(), request.name());
        return store.get(key) == null ? List.of() : List.of(key);
    }

    @Override
    public List<Key> find(Source source, String cluster, Index<?> index, String value) {
        Store store = topology.store(source, cluster);
        return store == null
                ? List.of()
                : store.list(cluster, index, value, object -> valuesOf(source, index, object)).stream()
                        .map(Stored::key)
                        .toList();
    }

    /** Null if the object cannot be read now, or the function fails on it. */
    private <T> @Nullable Set<String> valuesOf(Source source, Index<T> index, Stored object) {
        try {
            Stored whole = load(source, object);
            return whole == null ? null : index.valuesOf(whole.decode(index.kind()));
        } catch (RuntimeException e) {
            return null;
        }
    }

    @Override
    public Gone.@Nullable Reason whyGone(Source source, Stored last) {
        return topology.whyGone(source, last);
    }

    @Override
    public Registration watch(Source source, @Nullable Consumer<Change> listener) {
        return topology.hold(source, listener);
    }

    @Override
    public Registration watchEverywhere(Source source) {
        return topology.holdEverywhere(source);
    }

    @Override
    public boolean isUncached(Source source, String cluster) {
        Store store = topology.store(source, cluster);
        return store != null && store.leavesToServer(cluster);
    }

    @Override
    public Registration listen(Topology.Listener listener) {
        return topology.listen(listener);
    }

    @Override
    public void close() {
        topology.close();
        connector.close();
    }
}
