package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.runtime.internal.client.Rights;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.plan.PlannedCopy;
import dev.hotloop.runtime.internal.plan.Planning;
import dev.hotloop.runtime.internal.queue.WorkQueue;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.transport.Connector;
import dev.hotloop.runtime.internal.webhook.Webhook;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/** The runtime without an OSGi framework, on a clock that its caller moves: what the test kit's fake runs. Thread-safe. */
public final class EmbeddedRuntime implements AutoCloseable {
    private static final Origin ORIGIN = new Origin(1, "test", "0.0.0", Rights.ALL);
    /** The Lease must outlast any jump of the clock. */
    private static final Map<String, Object> SETTINGS = Map.of("leaseSeconds", Integer.MAX_VALUE, "drainSeconds", 0);

    private final Engine engine;
    private final BundleManager manager;

    /** @param nanos moves with the clock */
    public EmbeddedRuntime(Connector connector, String provider, Path home, Clock clock, LongSupplier nanos) {
        engine = new Engine(connector, provider, home, RuntimeConfig.from(SETTINGS::get), clock, nanos);
        engine.start();
        manager = new BundleManager(engine, null, ORIGIN, null);
    }

    public void observe(Observer observer) {
        engine.observers.add(observer);
    }

    /** Gives the runtime another cluster, as a kubeconfig in its home would. */
    public void connect(String cluster, Connector connector) {
        engine.clusters.connect(cluster, connector);
    }

    public Manager manager() {
        return manager;
    }

    /** Answers reviews with these until the result is closed. */
    public Registration register(Class<?> component, List<Webhook> webhooks) {
        return engine.webhookTable.register(ORIGIN, component.getName(), component.getClassLoader(), webhooks);
    }

    public Webhooks webhooks() {
        return engine.webhooks;
    }

    /** Gives every object to the controller in a plan, with no running version to compare it with. */
    public Plan plan(Controller<?> controller, Duration patience, Plan.Listener listener) throws InterruptedException {
        PlannedCopy copy = engine.registry.withShared(ORIGIN.symbolicName(), PlannedCopy::new);
        Planning.Live live = new Planning.Live(
                engine.dispatch, sources -> engine.cluster.health().waitsFor(sources), Set.of(), Set.of());
        try (Registration planned = new BundleManager(engine, null, ORIGIN, copy).register(controller)) {
            return new Planning(live, copy, Workspaces.ALL, listener).run(List.of(), patience);
        }
    }

    /** Whether every controller runs, and the caches have all that it watches. */
    public boolean isReady() {
        ClusterConnection cluster = engine.cluster;
        return engine.host().ready()
                && slots().stream()
                        .allMatch(slot -> cluster.workspaces().stream()
                                .allMatch(workspace ->
                                        cluster.pending(slot.watched().all(), workspace.cluster()) == null));
    }

    /** Starts what the clock has made due, and tells whether any work is under way. Keys that wait for a time are none. */
    public boolean runDue() {
        slots().forEach(slot -> slot.scheduler().fireTimers());
        engine.children.follow();
        return !engine.children.isIdle() || !slots().stream().allMatch(Slot::isIdle) || engine.clients.sendDueEvents();
    }

    /** How long it is until the next retry, recheck or refresh. */
    public Optional<Duration> nextTimer() {
        return slots().stream()
                .flatMap(slot -> slot.scheduler().statuses().stream())
                .map(WorkQueue.Status::dueIn)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    @Override
    public void close() {
        manager.close();
        engine.close();
    }

    private List<Slot> slots() {
        return engine.registry.slots();
    }
}
