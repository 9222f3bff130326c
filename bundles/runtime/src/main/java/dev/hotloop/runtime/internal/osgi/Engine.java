package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.hosts.Alone;
import dev.hotloop.runtime.internal.hosts.DisabledFile;
import dev.hotloop.runtime.internal.hosts.Regime;
import dev.hotloop.runtime.internal.hosts.Together;
import dev.hotloop.runtime.internal.slot.Machinery;
import dev.hotloop.runtime.internal.slot.Registry;
import dev.hotloop.runtime.internal.slot.Reports;
import dev.hotloop.runtime.internal.support.ChangeNotifier;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.Settings;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Health;
import dev.hotloop.runtime.internal.topology.Site;
import dev.hotloop.runtime.internal.topology.SiteFinder;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.transport.Transport;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Puts the runtime together, and takes it apart. Thread-safe. */
final class Engine implements AutoCloseable {
    final Observers observers = new Observers();
    final ChangeNotifier changes = new ChangeNotifier();
    final Machinery machinery;
    final Registry registry;
    final Reports reports;

    private final String provider;
    private final Credentials credentials;
    private final DisabledFile disabledFile;
    private final ScheduledExecutorService timers = Threads.scheduler("timers");
    /** Apart from the timers, because a review may wait for a drain. */
    private final ScheduledExecutorService reviews = Threads.scheduler("reviews");

    private volatile Settings settings;
    private volatile @Nullable Regime regime;

    Engine(Kubeconfig kubeconfig, String provider, Path home, Settings first, Clock clock) {
        this.provider = provider;
        this.settings = first;
        this.credentials = new Credentials(kubeconfig, clock);
        this.disabledFile = new DisabledFile(home.resolve("data").resolve("disabled.json"));
        Transport server = new Transport(credentials, () -> settings.request(), observers);
        Topology topology = new Topology(server, new SiteFinder(server, credentials::access, provider), () -> settings);
        this.machinery = new Machinery(
                topology,
                new Clients(server, topology, () -> settings),
                () -> settings,
                observers,
                timers,
                clock,
                () -> regime().refusal(),
                new Signal(changes::fire));
        this.registry = new Registry(machinery);
        this.reports = new Reports(registry);
    }

    synchronized void start() {
        machinery.topology().listen(new Topology.Listener() {
            @Override
            public void workspaceChanged(String cluster, String export) {
                changes.fire();
            }

            @Override
            public void watchesChanged() {
                changes.fire();
            }
        });
        machinery.topology().start();
        install();
        ProblemLog log = new ProblemLog();
        var unusedWatchdog = timers.scheduleWithFixedDelay(registry::enforceDeadlines, 1, 1, TimeUnit.SECONDS);
        var unusedReviews = reviews.scheduleWithFixedDelay(
                () -> {
                    review();
                    changes.fire();
                    log.observe(host());
                },
                1,
                1,
                TimeUnit.SECONDS);
    }

    synchronized void configure(Settings next) {
        boolean alone = next.hosts() == Settings.Hosts.SINGLE;
        boolean another = alone != (settings.hosts() == Settings.Hosts.SINGLE)
                || !next.sliceSuffix().equals(settings.sliceSuffix());
        if (another) {
            regime().close();
        }
        settings = next;
        machinery.topology().reconsider();
        if (another) {
            install();
        } else {
            regime().review();
        }
    }

    Regime regime() {
        return Objects.requireNonNull(regime);
    }

    HostInfo host() {
        String server;
        try {
            server = credentials.access().base();
        } catch (KubeconfigException e) {
            return new HostInfo(false, "", provider, regime().role(), List.of(String.valueOf(e.getMessage())));
        }
        Health health = machinery.topology().health();
        List<String> problems = new ArrayList<>();
        boolean ready = false;
        if (!health.server().isEmpty()) {
            problems.add(health.server());
        } else {
            problems.addAll(reports.problems());
            ready = problems.isEmpty() && regime().decided();
            problems.addAll(regime().problems());
            List<String> said = List.copyOf(problems);
            health.endpointProblems().stream()
                    .filter(problem -> said.stream().noneMatch(line -> line.endsWith(problem)))
                    .forEach(problems::add);
        }
        Site site = machinery.topology().site();
        return new HostInfo(
                ready, server, site == null ? provider : site.provider(), regime().role(), List.copyOf(problems));
    }

    @Override
    public synchronized void close() {
        reviews.shutdown();
        registry.close();
        regime().close();
        machinery.topology().close();
        timers.shutdownNow();
        changes.close();
        credentials.close();
    }

    private synchronized void review() {
        if (!reviews.isShutdown()) {
            regime().review();
        }
    }

    private void install() {
        // A renewal that hangs must fail soon enough to be tried again within the lease.
        regime = settings.hosts() == Settings.Hosts.SINGLE
                ? new Alone(registry, () -> settings, disabledFile)
                : new Together(
                        registry,
                        machinery,
                        new Transport(credentials, () -> settings.lease().dividedBy(3), observers),
                        disabledFile);
        regime().review();
    }
}
