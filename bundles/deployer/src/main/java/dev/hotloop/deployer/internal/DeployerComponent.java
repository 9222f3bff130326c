package dev.hotloop.deployer.internal;

import static java.util.stream.Collectors.toSet;
import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.DeployOptions;
import dev.hotloop.deployer.Deployer;
import dev.hotloop.deployer.Deployment;
import dev.hotloop.deployer.LocalJar;
import dev.hotloop.deployer.Preview;
import dev.hotloop.deployer.internal.source.Downloads;
import dev.hotloop.deployer.internal.source.Source;
import dev.hotloop.deployer.internal.source.SourceException;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleListener;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.condition.Condition;
import org.osgi.service.metatype.annotations.Designate;

/**
 * Wires the deployer and runs requests one at a time. Two conditions order it with the launcher: the launcher
 * starts no controller before {@code hotloop.deployed}, and no change is made before {@code hotloop.started}.
 */
@Component(immediate = true, configurationPid = DeployerConfig.PID)
@Designate(ocd = DeployerConfig.class)
public final class DeployerComponent implements Deployer {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

    /** @param own false if the rollout is another caller's, which must end first */
    private record Turn(Rollout rollout, boolean own) {}

    private final AtomicReference<@Nullable Admin> admin = new AtomicReference<>();
    private final CountDownLatch hostStarted = new CountDownLatch(1);
    private final List<ServiceRegistration<?>> registrations = new CopyOnWriteArrayList<>();
    private final DeployExecutor executor = new DeployExecutor();
    private final Waiter waiter =
            new Waiter(() -> Optional.ofNullable(admin.get()).map(Admin::nextChange));
    private final AllServiceListener serviceEvents = event -> waiter.wake();
    private final BundleListener bundleEvents = event -> waiter.wake();
    private final Inventory inventory;
    private final Path downloads;
    private final History history;
    private final Rollouts rollouts;
    private final Probations probations;
    private final Restart restart;
    private final Plans plans;
    private final Restore restore;
    private final Operations operations;
    private final AutomaticChanges automatic;
    private final ReleaseAgent releases;
    private volatile DeployerConfig settings;
    /** Used only on the executor's thread. */
    private @Nullable ServiceRegistration<?> starting;

    @Activate
    public DeployerComponent(
            BundleContext context,
            DeployerConfig settings,
            @Reference Host host,
            @Reference ServiceComponentRuntime components) {
        this.settings = settings;
        Path home = Path.of(context.getProperty("hotloop.home")).toAbsolutePath();
        Path data = home.resolve("data/deployer");
        HostServices services = new HostServices(
                host,
                components,
                () -> Optional.ofNullable(admin.get()),
                () -> this.settings,
                Clock.systemUTC(),
                waiter);
        Bundles bundles = new Bundles(context);
        Decisions decisions = new Decisions(data.resolve("decisions.json"));
        history = new History(data.resolve("history.json"), services.clock());
        inventory = new Inventory(services, bundles, decisions, new Jars(data.resolve("jars")), history);
        plans = new Plans(context, inventory, data.resolve("planning"));
        downloads = data.resolve("downloads");
        rollouts = new Rollouts(inventory, this::reviewSoon);
        probations = new Probations(inventory, rollouts);
        restart = new Restart(
                services,
                bundles,
                decisions,
                history,
                new JsonFile<>(checkpoint(context, "restart.json"), Restart.Checkpoint.class));
        restore = new Restore(inventory, restart, probations, checkpoint(context, "restore.json"));
        operations = new Operations(inventory, rollouts, probations, restart);
        releases = new ReleaseAgent(inventory, operations, executor, this::downloads);
        automatic = new AutomaticChanges(
                inventory,
                operations,
                probations,
                rollouts,
                new DeployFolder(home.resolve("deploy"), data.resolve("folder.json")));
    }

    @Activate
    void activate(BundleContext context) {
        Downloads.clear(downloads);
        context.addServiceListener(serviceEvents);
        context.addBundleListener(bundleEvents);
        executor.submit(() -> {
            try {
                plans.discardCopies();
                restart.resume();
                restore.install(plans.clearMarker());
                if (!restore.standalone().isEmpty()) {
                    starting = announceStarting(context);
                }
            } catch (RuntimeException e) {
                // The host starts all the same, with the distribution's bundles.
                announceDeployed(context);
                throw e;
            }
            announceDeployed(context);
        });
        executor.submit(() -> {
            try {
                hostStarted.await();
                restore.startStandalone();
                // A host that was killed may have left the jar of a plan or of a failed deploy.
                deleteUnusedJars();
            } finally {
                if (starting != null) {
                    starting.unregister();
                }
                releases.start();
            }
        });
        executor.every(CHECK_INTERVAL, () -> {
            restore.tellOtherHosts();
            if (automatic.run()) {
                deleteUnusedJars();
            }
        });
    }

    @Modified
    void modified(DeployerConfig newSettings) {
        settings = newSettings;
        releases.wake();
    }

    @Deactivate
    void deactivate(BundleContext context) throws InterruptedException {
        releases.close();
        executor.close();
        context.removeServiceListener(serviceEvents);
        context.removeBundleListener(bundleEvents);
        registrations.forEach(ServiceRegistration::unregister);
        try {
            probations.stopped();
        } catch (DeployException toldByProblems) {
            // Without the decisions nothing is on probation.
        }
        if (context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING) {
            rollouts.close();
        } else {
            rollouts.stopAll("the deployer was stopped");
        }
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
    void setAdmin(Admin added) {
        admin.set(added);
        waiter.wake();
        executor.submit(() -> rollouts.stopAll("the runtime was restarted"));
        executor.submit(restore::split);
        releases.wake();
    }

    void unsetAdmin(Admin removed) {
        admin.compareAndSet(removed, null);
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC, target = "(osgi.condition.id=hotloop.started)")
    void setStarted(Condition started) {
        hostStarted.countDown();
    }

    void unsetStarted(Condition started) {
        // A host starts only once.
    }

    @Override
    public LocalJar fetch(String source, Path directory) throws InterruptedException {
        try {
            return Source.isAddress(source)
                    ? downloads().fetch(Source.parse(source), "")
                    : new LocalJar(directory.resolve(source), false);
        } catch (SourceException e) {
            throw new DeployException(e.getMessage() + " Nothing was changed.");
        }
    }

    @Override
    public Change deploy(Path jar, Workspaces where, DeployOptions options, Caller caller) throws InterruptedException {
        return rollOut(caller, () -> {
            releases.requireNone(() -> symbolicNameOf(jar));
            return operations.deploy(jar, where, options, caller);
        });
    }

    @Override
    public Preview preview(Path jar, Workspaces where, Caller caller) throws InterruptedException {
        return serially(caller, () -> operations.preview(jar, where));
    }

    @Override
    public Plan plan(Path jar, Workspaces where, Caller caller, Plan.Listener listener) throws InterruptedException {
        return plans.run(jar, where, caller, listener, work -> serially(caller, work));
    }

    @Override
    public Change promote(String name, DeployOptions options, Caller caller) throws InterruptedException {
        return rollOut(caller, () -> operations.promote(withoutRelease(name), options, caller));
    }

    @Override
    public Change rollback(String name, Caller caller) throws InterruptedException {
        return succeeded(serially(caller, () -> operations.rollback(withoutRelease(name), caller, "")));
    }

    @Override
    public Change undeploy(String name, Caller caller) throws InterruptedException {
        return succeeded(serially(caller, () -> operations.undeploy(withoutRelease(name), caller)));
    }

    @Override
    public Change await(String id) throws InterruptedException {
        return succeeded(executor.call(() -> history.find(id)
                .orElseThrow(() -> new DeployException("The history has no change " + id + ". Look at `history`."))));
    }

    @Override
    public List<Change> history() {
        return history.all();
    }

    @Override
    public List<Change> history(String name) {
        List<Change> found = historyOf(name);
        return found.isEmpty() ? historyOf(Jar.shortName(inventory.symbolicName(name))) : found;
    }

    @Override
    public List<Deployment> deployments() {
        try {
            return inventory.decisions().all().stream().map(this::describe).toList();
        } catch (DeployException toldByProblems) {
            return List.of();
        }
    }

    @Override
    public List<String> problems() {
        return Stream.concat(restore.problems().stream(), releases.problems().stream())
                .toList();
    }

    /** Waves do not occupy the deployer's thread, so that they can be held or rolled back. */
    private Change rollOut(Caller caller, Callable<Rollout> start) throws InterruptedException {
        while (true) {
            Turn turn = serially(caller, () -> {
                Optional<TrialRollout> before = rollouts.moving();
                return before.isPresent() ? new Turn(before.get(), false) : new Turn(start.call(), true);
            });
            if (!turn.own() && turn.rollout() instanceof TrialRollout other) {
                Optional.ofNullable(other.request).ifPresent(request -> tellOfWait(caller, request.change()));
            }
            try {
                Change change = turn.rollout().outcome().get();
                if (turn.own()) {
                    return succeeded(change);
                }
            } catch (ExecutionException e) {
                if (turn.own()) {
                    throw new DeployException(
                            "The change failed unexpectedly (" + Causes.of(e) + "). See the host's log.");
                }
            }
        }
    }

    /** The symbolic name of a bundle that may be changed by hand. */
    private String withoutRelease(String name) {
        String symbolicName = inventory.symbolicName(name);
        releases.requireNone(() -> symbolicName);
        return symbolicName;
    }

    private String symbolicNameOf(Path jar) {
        try {
            return inventory.copyIn(jar).symbolicName();
        } catch (DeployException toldByTheDeploy) {
            return "";
        }
    }

    private void reviewSoon() {
        executor.submit(() -> {
            if (automatic.reviewRollouts()) {
                deleteUnusedJars();
            }
        });
    }

    private <T> T serially(Caller caller, Callable<T> work) throws InterruptedException {
        if (!hostStarted.await(settings.restartSeconds(), TimeUnit.SECONDS)) {
            throw new DeployException("The host is still starting its features. See its log, and try again.");
        }
        history.all().stream()
                .filter(change -> change.outcome().equals(Change.STARTED))
                .filter(change -> rollouts.all().stream().noneMatch(rollout -> rollout.isFor(change)))
                .forEach(change -> tellOfWait(caller, change));
        return executor.call(() -> {
            try {
                return work.call();
            } finally {
                executor.submit(this::deleteUnusedJars);
            }
        });
    }

    private static void tellOfWait(Caller caller, Change change) {
        caller.tell("Waiting for the %s of %s by %s to end.".formatted(change.action(), change.bundle(), change.who()));
    }

    private Downloads downloads() {
        return new Downloads(
                downloads, settings.jarMegabytes(), Duration.ofSeconds(settings.fetchSeconds()), System.getenv());
    }

    private void deleteUnusedJars() throws IOException {
        inventory
                .jars()
                .keepOnly(Stream.of(
                                inventory.decisions().all().stream().flatMap(Decision::allJars),
                                rollouts.jars(),
                                releases.jars())
                        .flatMap(hashes -> hashes)
                        .collect(toSet()));
    }

    private List<Change> historyOf(String bundle) {
        return history.all().stream()
                .filter(change -> change.bundle().equals(bundle))
                .toList();
    }

    private Deployment describe(Decision decision) {
        Optional<Bundle> deployed =
                decision.current().flatMap(hash -> inventory.mainFrom(decision.symbolicName(), hash));
        String newer = deployed.flatMap(bundle -> inventory
                        .inDistribution(decision.symbolicName())
                        .filter(shipped -> shipped.version().compareTo(bundle.getVersion()) > 0))
                .map(Jar::label)
                .orElse("");
        return new Deployment(
                Jar.shortName(decision.symbolicName()),
                deployed.isPresent(),
                newer,
                rollouts.of(decision.symbolicName())
                        .map(rollout -> rollout.probationEnds)
                        .orElse(null));
    }

    private void announceDeployed(BundleContext context) {
        registrations.add(context.registerService(
                Condition.class,
                Condition.INSTANCE,
                FrameworkUtil.asDictionary(Map.of(Condition.CONDITION_ID, "hotloop.deployed"))));
    }

    /** The runtime is not ready while a service has this property, and shows its value as the reason. */
    private static ServiceRegistration<?> announceStarting(BundleContext context) {
        String reason = "The host is still starting the deployed bundles.";
        return context.registerService(
                String.class, reason, FrameworkUtil.asDictionary(Map.of("hotloop.starting", reason)));
    }

    private static Change succeeded(Change change) {
        if (!change.outcome().equals(Change.DONE)) {
            throw new DeployException(change.message());
        }
        return change;
    }

    /** A file that outlives a restart of the deployer, but not of the host. */
    private static Path checkpoint(BundleContext context, String name) {
        return context.getDataFile(name).toPath();
    }
}
