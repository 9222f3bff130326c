package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.admin.Diagnostics.Stall;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.internal.children.Children;
import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.cluster.ClusterConnection;
import dev.hotloop.runtime.internal.cluster.KubeconfigFolder;
import dev.hotloop.runtime.internal.cluster.ServiceClusters;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.hosts.Coordinator;
import dev.hotloop.runtime.internal.lifecycle.HandleProxy;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.report.ControllerReports;
import dev.hotloop.runtime.internal.report.KeyReports;
import dev.hotloop.runtime.internal.report.LeakTracker;
import dev.hotloop.runtime.internal.report.Stalls;
import dev.hotloop.runtime.internal.support.ChangeNotifier;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Health;
import dev.hotloop.runtime.internal.topology.ServerInfo;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.internal.transport.Connector;
import dev.hotloop.runtime.internal.webhook.ServerTenants;
import dev.hotloop.runtime.internal.webhook.WebhookService;
import dev.hotloop.runtime.internal.webhook.WebhookTable;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Creates, wires and closes the parts of the runtime. Thread-safe. */
final class Engine implements AutoCloseable {
    final Observers observers = new Observers();
    final Stalls stalls = new Stalls();
    final LeakTracker leaks = new LeakTracker(System::nanoTime);
    final ChangeNotifier notifier = new ChangeNotifier();
    final ClusterConnection cluster;
    final ServiceClusters clusters;
    final Children children;
    final Clients clients;
    final DispatchContext dispatch;
    final Registry registry;
    final ControllerReports reports;
    final KeyReports keyReports;
    final WebhookTable webhookTable;
    final WebhookService webhooks;

    private final Signal registryChanged = new Signal(this::changed);
    private final ScheduledExecutorService timers = Threads.scheduler("timers");
    /** Apart from the timers, which a slow report must not delay. */
    private final ScheduledExecutorService monitor = Threads.scheduler("monitor");

    private final AtomicBoolean followDue = new AtomicBoolean();
    private final String provider;
    private final Path home;
    private final KubeconfigFolder kubeconfigs;
    private volatile RuntimeConfig settings;
    private volatile @Nullable Coordinator coordinator;

    Engine(Connector connector, String provider, Path home, RuntimeConfig first, Clock clock, LongSupplier nanos) {
        this.provider = provider;
        this.settings = first;
        this.home = home;
        this.cluster = new ClusterConnection(connector, provider, () -> settings, observers);
        this.clusters = new ServiceClusters(cluster, () -> settings, observers, this::changed);
        this.kubeconfigs = new KubeconfigFolder(home, clusters, clock);
        this.clients = new Clients(cluster.server(), cluster.topology(), clusters::require, () -> settings, clock);
        this.dispatch = new DispatchContext(
                cluster,
                clients::open,
                () -> settings,
                observers,
                timers,
                clock,
                nanos,
                () -> coordinator().refusal());
        this.registry = new Registry(dispatch, registryChanged);
        this.children = new Children(registry, cluster, clusters, dispatch.lease());
        this.reports = new ControllerReports(registry, cluster);
        this.keyReports = new KeyReports(cluster, clock);
        this.webhookTable = new WebhookTable(registry, WebhookService.DEADLINE);
        this.webhooks = new WebhookService(
                webhookTable,
                registry,
                new ServerTenants(cluster.topology(), clients),
                observers,
                notifier,
                WebhookService.DEADLINE);
    }

    Handles handles() {
        return new HandleProxy(
                registry, dispatch, registryChanged, () -> coordinator().awaitJoined());
    }

    synchronized void start() {
        cluster.listen(new Topology.Listener() {
            @Override
            public void workspaceChanged(String cluster, String export) {
                notifier.fire();
                webhooks.changed();
            }

            @Override
            public void watchesChanged() {
                notifier.fire();
                webhooks.changed();
            }
        });
        cluster.start();
        startCoordinator();
        kubeconfigs.poll();
        ProblemLog log = new ProblemLog();
        Threads.repeat(timers, Duration.ofSeconds(1), registry::enforceDeadlines);
        Threads.repeat(monitor, Duration.ofSeconds(1), () -> {
            notifier.fire();
            stalls.sample(registry.slots(), settings.reconcile());
            leaks.review();
            kubeconfigs.poll();
            children.follow();
            log.observe(host());
        });
    }

    synchronized void configure(RuntimeConfig next) {
        boolean restart = !next.sliceSuffix().equals(settings.sliceSuffix());
        if (restart) {
            coordinator().close();
        }
        settings = next;
        if (restart) {
            startCoordinator();
            coordinator().awaitJoined();
        } else {
            registryChanged.raise();
        }
        cluster.topology().reconsider();
    }

    Coordinator coordinator() {
        return Objects.requireNonNull(coordinator);
    }

    HostInfo host() {
        String server;
        try {
            server = cluster.url();
        } catch (KubeconfigException e) {
            return new HostInfo(false, "", provider, coordinator().role(), List.of(String.valueOf(e.getMessage())));
        }
        Health health = cluster.health();
        List<String> problems = new ArrayList<>();
        boolean ready = false;
        if (!health.server().isEmpty()) {
            problems.add(health.server());
        } else {
            problems.addAll(reports.problems());
            problems.addAll(webhookTable.problems());
            ready = problems.isEmpty() && coordinator().ready();
            for (Stall stall : stalls.current()) {
                ready &= !stall.everywhere();
                problems.add(Stalls.describe(stall));
            }
            problems.addAll(coordinator().problems());
            problems.addAll(registry.codeProblems());
            problems.addAll(children.problems());
            List<String> ofControllers = List.copyOf(problems);
            health.endpointProblems().stream()
                    .filter(problem -> ofControllers.stream().noneMatch(line -> line.endsWith(problem)))
                    .forEach(problems::add);
        }
        ServerInfo serverInfo = cluster.topology().serverInfo();
        return new HostInfo(
                ready,
                server,
                serverInfo == null ? provider : serverInfo.provider(),
                coordinator().role(),
                List.copyOf(problems));
    }

    @Override
    public synchronized void close() {
        monitor.shutdown();
        kubeconfigs.close();
        children.close();
        registry.close();
        webhooks.close();
        coordinator().close();
        clients.close();
        clusters.close();
        cluster.close();
        timers.shutdownNow();
        notifier.close();
    }

    /** Called with locks held, after the registry or a service cluster has changed. */
    private void changed() {
        notifier.fire();
        webhooks.changed();
        if (followDue.compareAndSet(false, true)) {
            monitor.execute(() -> {
                followDue.set(false);
                children.follow();
            });
        }
    }

    private void startCoordinator() {
        coordinator = new Coordinator(registry, cluster, () -> settings, dispatch.clock(), registryChanged, home);
    }
}
