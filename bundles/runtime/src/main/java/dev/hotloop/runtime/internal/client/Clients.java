package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.ServiceClusters;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes clients, and holds what those of one server share. Thread-safe. */
public final class Clients implements AutoCloseable {
    interface Exchange<R> {
        R run() throws IOException;
    }

    final Server server;
    final Topology topology;
    final Supplier<RuntimeConfig> settings;
    final Schemas schemas;
    final ApplyHistory history = new ApplyHistory();
    final EventSender events;

    /** Null for the server of the workspaces. The topology is that server's in any case. */
    final @Nullable ServiceCluster service;

    private final Function<String, ServiceCluster> clusters;
    private final Map<String, Clients> onClusters = new ConcurrentHashMap<>();
    private final Map<String, Integer> inFlight = new HashMap<>();

    /** @param clusters see {@link ServiceClusters#require} */
    public Clients(
            Server server,
            Topology topology,
            Function<String, ServiceCluster> clusters,
            Supplier<RuntimeConfig> settings,
            Clock clock) {
        this.service = null;
        this.clusters = clusters;
        this.events = new EventSender(clock);
        this.server = server;
        this.topology = topology;
        this.settings = settings;
        this.schemas = new Schemas(server, this::providerUrl, topology::schemaChanges, System::nanoTime);
    }

    private Clients(Clients home, ServiceCluster service) {
        this.service = service;
        this.clusters = home.clusters;
        this.events = home.events;
        this.server = service.server();
        this.topology = home.topology;
        this.settings = home.settings;
        this.schemas = new Schemas(server, service::url, () -> 0, System::nanoTime);
    }

    /** @param cluster empty to go by the path at each call */
    public Client open(Session session, String cluster, String path) {
        return new WorkspaceClient(this, session, cluster, path, false);
    }

    /** Starts sending the Events that their rate allows now, and tells whether any is under way. */
    public boolean sendDueEvents() {
        return events.sendDue();
    }

    @Override
    public void close() {
        events.close();
    }

    /** Those of the present connection to a service cluster. */
    Clients on(String name) {
        ServiceCluster present = clusters.apply(name);
        return onClusters.compute(
                name,
                (same, known) -> known != null && present.equals(known.service) ? known : new Clients(this, present));
    }

    ServiceCluster requireService() {
        return Objects.requireNonNull(service);
    }

    boolean isPlain() {
        return topology.serverInfo(settings.get().request()).plain();
    }

    private String providerUrl() {
        var serverInfo = topology.serverInfo(settings.get().request());
        return serverInfo.direct(serverInfo.provider());
    }

    /**
     * Runs the exchange, unless that workspace has all the requests under way that it may have. Nobody waits for room:
     * a worker that did would be missing for the other workspaces.
     */
    <R> R limited(String cluster, String workspace, Exchange<R> exchange) throws IOException {
        int limit = settings.get().requestsInFlight();
        synchronized (inFlight) {
            if (inFlight.getOrDefault(cluster, 0) >= limit) {
                throw new ApiException.Unavailable("No request was sent, because " + limit + " others to " + workspace
                        + " are under way. Check the server's load, or raise the setting requestsInFlight.");
            }
            inFlight.merge(cluster, 1, Integer::sum);
        }
        try {
            return exchange.run();
        } finally {
            synchronized (inFlight) {
                inFlight.computeIfPresent(cluster, (same, count) -> count == 1 ? null : count - 1);
            }
        }
    }
}
