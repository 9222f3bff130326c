package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.http.Server;
import dev.hotloop.runtime.internal.support.Settings;
import dev.hotloop.runtime.internal.topology.Topology;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes clients, and holds what they all share. Thread-safe. */
public final class Clients {
    interface Exchange<R> {
        R run() throws IOException;
    }

    final Server server;
    final Topology topology;
    final Supplier<Settings> settings;
    final Residues residues = new Residues();
    private final Map<String, Integer> inFlightByCluster = new HashMap<>();
    private int inFlight;

    public Clients(Server server, Topology topology, Supplier<Settings> settings) {
        this.server = server;
        this.topology = topology;
        this.settings = settings;
    }

    /** @param cluster empty to go by the path at each call */
    public Client open(Session session, String cluster, String path) {
        return new WorkspaceClient(this, session, cluster, path);
    }

    /** Runs the exchange once there is room for another request to that workspace. */
    <R> R limited(String cluster, Exchange<R> exchange) throws IOException {
        enter(cluster);
        try {
            return exchange.run();
        } finally {
            leave(cluster);
        }
    }

    private synchronized void enter(String cluster) {
        Settings now = settings.get();
        long deadline = System.nanoTime() + now.request().toNanos();
        try {
            while (inFlight >= room(cluster, now.requestsInFlight())) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new ApiException.Unavailable("No request was sent, because " + inFlight
                            + " others are under way. Check the server's load, or raise the setting requestsInFlight.");
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException.Unavailable(
                    "No request was sent, because the thread was interrupted.", Duration.ZERO, e);
        }
        inFlight++;
        inFlightByCluster.merge(cluster, 1, Integer::sum);
    }

    /** Some room is kept for quiet workspaces, so that one whose requests hang cannot take it all. */
    private int room(String cluster, int limit) {
        return inFlightByCluster.containsKey(cluster) ? limit - limit / 4 : limit;
    }

    private synchronized void leave(String cluster) {
        inFlight--;
        inFlightByCluster.computeIfPresent(cluster, (same, count) -> count == 1 ? null : count - 1);
        notifyAll();
    }
}
