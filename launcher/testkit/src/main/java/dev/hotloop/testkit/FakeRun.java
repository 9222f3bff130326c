package dev.hotloop.testkit;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.osgi.EmbeddedRuntime;
import dev.hotloop.runtime.internal.webhook.AdmissionWebhook;
import dev.hotloop.runtime.internal.webhook.Webhook;
import dev.hotloop.runtime.internal.webhook.WebhookServices;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.Conversion;
import dev.hotloop.testkit.internal.FakeServer;
import dev.hotloop.testkit.internal.Kinds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link FakeHost} has for one test: its servers, runtime and clock. */
final class FakeRun implements AutoCloseable {
    /** Only a controller that blocks, or never settles, takes this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int MOST_RUNS_OF_ONE_OBJECT = 500;
    /** The runtime writes into its home only when an operator decides something. */
    private static final Path NO_HOME = Path.of("target", "no-such-hotloop-home");

    private static final long POLL_NANOS = 100_000;

    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final AtomicLong elapsedNanos = new AtomicLong();

    /** Stands still until {@link #advance}. */
    final Clock clock = ((InstantSource) () -> start.plusNanos(elapsedNanos.get())).withZone(ZoneOffset.UTC);

    final Journal journal = new Journal();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final EmbeddedRuntime runtime;

    private final Kinds kinds = new Kinds();
    private final FakeServer kcp = new FakeServer(kinds, clock, true);
    private final Map<String, FakeServer> otherClusters = new HashMap<>();

    /** By controller and object, since {@link #runUntilIdle} began. */
    private final Map<String, Integer> runsOfObject = new ConcurrentHashMap<>();

    FakeRun() {
        runtime = new EmbeddedRuntime(kcp, FakeServer.PROVIDER, NO_HOME, clock, elapsedNanos::get);
        runtime.observe(journal);
        runtime.observe(new Observer.Inline() {
            @Override
            public void reconciled(Run run) {
                runsOfObject.merge(run.controller() + " on " + run.object(), 1, Integer::sum);
            }
        });
    }

    void serve(List<Kind<?>> more) {
        more.forEach(kinds::add);
        kcp.serveExports();
    }

    void convertWith(List<Conversion> conversions) {
        conversions.forEach(kinds::add);
        kcp.serveExports();
    }

    Registration run(Controller<?> controller) {
        prepare(controller);
        Registration webhooks = admitWith(controller);
        Registration reconciles = runtime.manager().register(controller);
        return () -> {
            reconciles.close();
            webhooks.close();
        };
    }

    /** Does nothing for an object that is no webhook. */
    Registration admitWith(Object service) {
        List<Webhook> webhooks = WebhookServices.webhooksOf(service);
        if (webhooks.isEmpty()) {
            return () -> {};
        }
        kinds.addJarOf(service.getClass());
        for (Webhook webhook : webhooks) {
            if (webhook instanceof AdmissionWebhook<?> admission) {
                serve(List.of(admission.kind()));
            }
        }
        kcp.admitWith(runtime.webhooks(), warnings::add);
        return runtime.register(service.getClass(), webhooks);
    }

    List<Plan.Change> plan(Controller<?> controller) throws InterruptedException {
        prepare(controller);
        List<Plan.Change> changes = new ArrayList<>();
        List<Plan.Failure> failures = new ArrayList<>();
        runtime.plan(controller, PATIENCE, new Plan.Listener() {
            @Override
            public void changed(Plan.Change change) {
                changes.add(change);
            }

            @Override
            public void failed(Plan.Failure failure) {
                failures.add(failure);
            }

            @Override
            public boolean progress(int done, int total) {
                return true;
            }
        });
        Eventually.check(failures.isEmpty(), "The plan fails: " + failures);
        return changes;
    }

    private void prepare(Controller<?> controller) {
        ControllerSpec<?> spec = ControllerSpec.of(controller.define());
        List<Kind<?>> watched = new ArrayList<>(List.of(spec.kind()));
        spec.watches().forEach(watch -> watched.add(watch.kind()));
        kinds.addJarOf(controller.getClass());
        serve(watched);
        watched.forEach(kinds::requireReachable);
        for (ControllerSpec.OwnedOn owned : spec.ownedElsewhere()) {
            kinds.add(owned.kind());
            otherCluster(owned.cluster());
        }
        // The runtime must have heard of new claims before the controller uses them.
        runUntilIdle();
    }

    Workspace workspace(String path) {
        kcp.addWorkspace(path);
        runUntilIdle();
        return new Workspace(Backend.of(kcp, this::runUntilIdle), path, Duration.ZERO, this::describe);
    }

    /** @param view is given the whole cluster */
    Workspace on(String cluster, UnaryOperator<Backend> view) {
        Backend whole = Backend.of(otherCluster(cluster), this::runUntilIdle);
        return new Workspace(view.apply(whole), cluster, Duration.ZERO, any -> describe(""));
    }

    /**
     * Work moves from a server to a watch, a mapper, a queue, a reconcile and back. So all is idle if each of them is, in
     * that order, and meanwhile nothing was written or queued.
     */
    void runUntilIdle() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        runsOfObject.clear();
        while (true) {
            long before = activity();
            if (runtime.isReady()
                    && servers().allMatch(FakeServer::watchesCaughtUp)
                    && !runtime.runDue()
                    && activity() == before) {
                return;
            }
            runsOfObject.forEach((runs, count) -> {
                if (count > MOST_RUNS_OF_ONE_OBJECT) {
                    throw new AssertionError(runs + " has run " + count
                            + " times without coming to rest. Does each run write a new value?");
                }
            });
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("The controllers did not become idle. Does one block?\n" + describe(""));
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back by " + time.negated() + ".");
        }
        runUntilIdle();
        for (Duration left = time; !left.isZero(); ) {
            Duration timer = runtime.nextTimer().orElse(left);
            Duration step = timer.compareTo(left) < 0 ? timer : left;
            elapsedNanos.addAndGet(step.toNanos());
            left = left.minus(step);
            runUntilIdle();
        }
    }

    @Override
    public void close() {
        runtime.close();
    }

    private long activity() {
        return servers().mapToLong(FakeServer::version).sum() + journal.timesQueued();
    }

    private Stream<FakeServer> servers() {
        return Stream.concat(Stream.of(kcp), otherClusters.values().stream());
    }

    private FakeServer otherCluster(String name) {
        return otherClusters.computeIfAbsent(name, same -> {
            FakeServer server = new FakeServer(kinds, clock, false);
            runtime.connect(name, server);
            return server;
        });
    }

    private String describe(String workspace) {
        Optional<String> timer = runtime.nextTimer()
                .map(due -> "Time stands still. The next retry, recheck or refresh is due after advance(" + due + ").");
        return Stream.of(runtime.manager().host().problems().stream(), journal.complaints(workspace), timer.stream())
                .flatMap(lines -> lines)
                .map(line -> "# " + line.strip() + "\n")
                .collect(Collectors.joining());
    }
}
