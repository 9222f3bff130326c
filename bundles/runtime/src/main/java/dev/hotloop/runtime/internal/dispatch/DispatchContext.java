package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What the schedulers, mappers and workers of a host use.
 *
 * @param timers one thread that all controllers share, so it runs no reconcile or mapper
 * @param nanos the time by which retries, rechecks and refreshes fall due
 * @param lease refuses while this host may not act, as when its Lease has run out
 */
public record DispatchContext(
        ClusterView cluster,
        ClientFactory clients,
        Supplier<RuntimeConfig> settings,
        Observers observers,
        ScheduledExecutorService timers,
        Clock clock,
        LongSupplier nanos,
        Permit lease) {

    /** How long a mapper or an {@code inWorkspaces} test may run. */
    Duration callbackDeadline() {
        return Duration.ofSeconds(Math.min(10, settings.get().reconcile().toSeconds()));
    }

    /** See {@link Clients#open}. */
    @FunctionalInterface
    public interface ClientFactory {
        Client open(Session session, String cluster, String path);
    }
}
