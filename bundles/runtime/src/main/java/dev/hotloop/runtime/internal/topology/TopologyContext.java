package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Budget;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Reads;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.transport.Server;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the parts of one topology share.
 *
 * @param background lists single workspaces, and runs timers
 * @param followSlices schedules a comparison of the endpoints with the slices
 */
record TopologyContext(
        Server server,
        Supplier<RuntimeConfig> settings,
        Directory directory,
        Coverage coverage,
        Budget budget,
        Reads reads,
        Topology.Listener listener,
        ScheduledExecutorService background,
        AtomicLong schemaChanges,
        Runnable followSlices) {

    Server serverFor(Store store) {
        return store.view().metadataOnly() ? server.metadataOnly() : server;
    }

    ListWatch listWatch(String url, Function<RuntimeConfig, Bounds> bounds, Store store, Runnable stateChanged) {
        return new ListWatch(serverFor(store), settings, bounds, url, ServerInfo.PLAIN_WORKSPACE, store, stateChanged);
    }
}
