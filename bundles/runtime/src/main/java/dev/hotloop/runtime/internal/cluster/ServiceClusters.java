package dev.hotloop.runtime.internal.cluster;

import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.internal.cache.Budget;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.transport.Connector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other clusters of a host, by name. They belong to the host, and so outlive every version. Thread-safe. */
public final class ServiceClusters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceClusters.class);

    /** Their caches together may hold this part of what the workspaces' caches may. */
    private static final int CACHE_SHARE = 3;

    private final ClusterConnection provider;
    private final Observers observers;
    private final Supplier<RuntimeConfig> settings;
    private final Signal changed;
    private final Budget budget;
    private final Map<String, ServiceCluster> connected = new ConcurrentSkipListMap<>();

    /** Why the present kubeconfig is not in use. */
    private final Map<String, String> obstacles = new ConcurrentSkipListMap<>();

    /** Those whose first attempt to connect is under way. */
    private final Set<String> expected = ConcurrentHashMap.newKeySet();

    private final Map<String, Long> disruptions = new ConcurrentHashMap<>();
    private volatile @Nullable Installation installation;
    private boolean closed;

    /** @param onChange called when a cluster or one of its watches has changed state. It must not block. */
    public ServiceClusters(
            ClusterConnection provider, Supplier<RuntimeConfig> settings, Observers observers, Runnable onChange) {
        this.provider = provider;
        this.observers = observers;
        this.settings = settings;
        this.changed = new Signal(onChange);
        this.budget = new Budget(
                () -> settings.get().cacheBytes() / CACHE_SHARE,
                () -> settings.get().workspaceCacheBytes());
    }

    /**
     * Connects the cluster, in place of any other of that name. The first call asks the provider workspace.
     *
     * @throws ApiException if that fails
     * @throws KubeconfigException if the connector is unusable. After either, it is still the caller's to close.
     */
    public void connect(String name, Connector connector) {
        Installation known = installation;
        if (known == null) {
            known = Installation.load(
                    provider.server(() -> settings.get().request()),
                    provider.topology().serverInfo(settings.get().request()));
            installation = known;
        }
        ServiceCluster next = new ServiceCluster(name, connector, observers, known, settings, budget, changed::raise);
        next.start();
        replace(name, next);
        LOG.info("The cluster {} is at {}.", name, next.url());
    }

    /** Null if it is not connected. */
    public @Nullable ServiceCluster find(String name) {
        return connected.get(name);
    }

    /**
     * Fails at once for a cluster that is known to be down, so that no worker waits for it.
     *
     * @throws ApiException.Unavailable with the cause and the remedy
     */
    public ServiceCluster require(String name) {
        awaitFirstAttempt(name);
        ServiceCluster cluster = connected.get(name);
        String problem = cluster != null ? cluster.outage() : obstacles.getOrDefault(name, missing(name));
        if (cluster == null || !problem.isEmpty()) {
            disruptions.merge(name, 1L, Long::sum);
            throw new ApiException.Unavailable(problem);
        }
        return cluster;
    }

    /** Grows when {@link #require} fails and when a connection ends. Its users must then be run again. */
    public long disruptions(String name) {
        return disruptions.getOrDefault(name, 0L);
    }

    /** @param used the names that controllers declare. One without a kubeconfig is no problem until it is missed. */
    public List<String> problems(Set<String> used) {
        return Stream.of(
                        obstacles.values().stream(),
                        connected.values().stream().flatMap(cluster -> cluster.problems().stream()),
                        used.stream()
                                .filter(name -> disruptions(name) > 0)
                                .filter(name -> !connected.containsKey(name) && !obstacles.containsKey(name))
                                .sorted()
                                .map(this::missing))
                .flatMap(lines -> lines)
                .toList();
    }

    public List<WatchInfo> watches() {
        return connected.values().stream()
                .flatMap(cluster -> cluster.watches().stream())
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        expected.clear();
        List.copyOf(connected.keySet()).forEach(this::disconnect);
    }

    /** Makes {@link #require} wait for the next {@link #connect} or {@link #obstructed}. */
    void expect(String name) {
        expected.add(name);
    }

    /** A connection that exists stays in use. */
    void obstructed(String name, String cause) {
        obstacles.put(
                name,
                (connected.containsKey(name)
                                ? "The cluster " + name + " keeps its last good kubeconfig. "
                                : "The cluster " + name + " is not connected. ")
                        + cause);
        expected.remove(name);
        changed.raise();
    }

    void disconnect(String name) {
        replace(name, null);
    }

    private synchronized void replace(String name, @Nullable ServiceCluster next) {
        if (closed && next != null) {
            next.close();
            return;
        }
        ServiceCluster old = next == null ? connected.remove(name) : connected.put(name, next);
        if (old != null) {
            old.close();
            disruptions.merge(name, 1L, Long::sum);
        }
        obstacles.remove(name);
        expected.remove(name);
        changed.raise();
    }

    private void awaitFirstAttempt(String name) {
        if (!expected.contains(name)) {
            return;
        }
        long deadline = System.nanoTime() + settings.get().request().toNanos();
        try {
            long seen = changed.count();
            while (expected.contains(name) && changed.awaitAfter(seen, deadline - System.nanoTime())) {
                seen = changed.count();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String missing(String name) {
        return expected.contains(name)
                ? "The cluster " + name + " is being connected."
                : "The host has no kubeconfig for the cluster " + name + ". Put one at " + ServiceCluster.fileOf(name)
                        + " in its home.";
    }
}
