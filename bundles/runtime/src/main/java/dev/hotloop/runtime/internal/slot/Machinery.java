package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.Settings;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.topology.Topology;
import java.time.Clock;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * What all slots share.
 *
 * @param tenure why this host may not write now, or empty
 * @param reassigned raised after every hand-over
 */
public record Machinery(
        Topology topology,
        Clients clients,
        Supplier<Settings> settings,
        Observers observers,
        ScheduledExecutorService timers,
        Clock clock,
        Supplier<String> tenure,
        Signal reassigned) {}
