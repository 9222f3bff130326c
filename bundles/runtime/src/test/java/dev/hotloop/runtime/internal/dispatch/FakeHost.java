package dev.hotloop.runtime.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Rights;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The real routing, dispatch and life cycle over a {@link FakeCluster}. Controllers get no client unless a test sets one. */
public final class FakeHost implements AutoCloseable {
    public final FakeCluster cluster = new FakeCluster();
    /** What the controllers have done, in order. */
    public final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    /** The permit of each run, in order. */
    public final List<Permit> permits = new CopyOnWriteArrayList<>();

    public volatile Client client;

    public final Observers observers = new Observers();
    public final Registry registry;
    private final ScheduledExecutorService timers = Threads.scheduler("test-timers");
    private final AtomicLong skipped = new AtomicLong();

    public FakeHost() {
        this(Map.of());
    }

    public FakeHost(Map<String, Object> given) {
        RuntimeConfig settings = RuntimeConfig.from(key -> key.equals("drainSeconds") ? "0" : given.get(key));
        DispatchContext.ClientFactory clients = (session, id, path) -> {
            permits.add(session.permit());
            return client;
        };
        registry = new Registry(
                new DispatchContext(
                        cluster,
                        clients,
                        () -> settings,
                        observers,
                        timers,
                        Clock.systemUTC(),
                        () -> System.nanoTime() + skipped.get(),
                        () -> ""),
                new Signal());
        disable(Workspaces.NONE);
    }

    public static Definition<Untyped> widgets() {
        return Definition.of("widgets", FakeCluster.WIDGET);
    }

    public static Origin bundle(long id) {
        return new Origin(id, "test.shop", "v" + id, Rights.ALL);
    }

    /** Its reconciles log as {@code v1 NAME}. */
    public Registration register(long bundleId, Definition<Untyped> definition) {
        return register(bundleId, definition, (request, object, client) -> {
            log.add("v" + bundleId + " " + request.name());
            return Result.done();
        });
    }

    public Registration register(long bundleId, Definition<Untyped> definition, Reconciler<Untyped> reconciler) {
        return registry.register(
                ControllerVersion.of(
                        bundle(bundleId), null, Controller.of(definition, reconciler), ControllerSpec.of(definition)),
                () -> false);
    }

    public void disable(Workspaces where) {
        registry.apply(new Policy(Workspaces.ALL, Disabled.NOTHING.withBundle("shop", where), Map.of(), Share.ALL));
    }

    /** Moves the context's clock, and then does what a host does each second. */
    public void skip(Duration time) {
        skipped.addAndGet(time.toNanos());
        registry.enforceDeadlines();
    }

    public Scheduler scheduler() {
        return registry.slots().get(0).scheduler();
    }

    /** Waits for the next lines of the log. */
    public void expect(String... lines) throws InterruptedException {
        for (String line : lines) {
            assertThat(log.poll(30, TimeUnit.SECONDS)).isEqualTo(line);
        }
    }

    @Override
    public void close() {
        registry.close();
        timers.shutdownNow();
    }
}
