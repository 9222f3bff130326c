package dev.hotloop.deployer.internal;

import static java.util.stream.Collectors.toSet;
import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.Deployer;
import dev.hotloop.deployer.Deployment;
import dev.hotloop.deployer.Preview;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.Observer;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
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
 * Puts the deployer together and gives each request its turn. It meets the launcher at two conditions: the launcher
 * starts no controller before {@code hotloop.deployed}, and no change is made before {@code hotloop.started}.
 */
@Component(immediate = true, configurationPid = Settings.PID)
@Designate(ocd = Settings.class)
public final class DeployerComponent implements Deployer {
    private static final Duration ROUND = Duration.ofMillis(500);

    private final AtomicReference<@Nullable Admin> admin = new AtomicReference<>();
    private final CountDownLatch hostStarted = new CountDownLatch(1);
    private final List<ServiceRegistration<?>> registrations = new CopyOnWriteArrayList<>();
    private final Turns turns = new Turns();
    private final Inventory inventory;
    private final Jars jars;
    private final History history;
    private final Probations probations;
    private final Restart restart;
    private final Restore restore;
    private final Changes changes;
    private final Rounds rounds;
    private volatile Settings settings;

    @Activate
    public DeployerComponent(
            BundleContext context,
            Settings settings,
            @Reference Host host,
            @Reference ServiceComponentRuntime components) {
        this.settings = settings;
        Path home = Path.of(context.getProperty("hotloop.home")).toAbsolutePath();
        Path data = home.resolve("data/deployer");
        Surroundings surroundings = new Surroundings(
                host, components, () -> Optional.ofNullable(admin.get()), () -> this.settings, Clock.systemUTC());
        Bundles bundles = new Bundles(context);
        Decisions decisions = new DecisionFile(data.resolve("decisions.json"));
        inventory = new Inventory(surroundings, bundles, decisions);
        jars = new Jars(data.resolve("jars"));
        history = new History(data.resolve("history.json"), surroundings.clock());
        probations = new Probations(surroundings);
        restart = new Restart(surroundings, bundles, decisions, history, note(context, "restart.json"));
        restore = new Restore(inventory, jars, history, restart, note(context, "restore.json"));
        changes = new Changes(inventory, jars, history, probations, restart);
        rounds = new Rounds(
                surroundings, changes, probations, new Folder(home.resolve("deploy"), data.resolve("folder.json")));
    }

    @Activate
    void activate(BundleContext context) {
        registrations.add(context.registerService(Observer.class, probations, null));
        turns.soon(() -> {
            try {
                restart.resume();
                restore.install();
            } catch (RuntimeException e) {
                // The host starts all the same, with the distribution's bundles.
                announceDeployed(context);
                throw e;
            }
            announceDeployed(context);
        });
        turns.soon(() -> {
            hostStarted.await();
            restore.startStandalone();
        });
        turns.every(ROUND, () -> {
            if (rounds.make()) {
                tidy();
            }
        });
    }

    @Modified
    void modified(Settings newSettings) {
        settings = newSettings;
    }

    @Deactivate
    void deactivate() {
        turns.close();
        registrations.forEach(ServiceRegistration::unregister);
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
    void setAdmin(Admin added) {
        admin.set(added);
        turns.soon(restore::split);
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
    public Change deploy(Path jar, Workspaces where, Caller caller) throws InterruptedException {
        return succeeded(inTurn(caller, () -> changes.deploy(jar, where, caller)));
    }

    @Override
    public Preview preview(Path jar, Workspaces where, Caller caller) throws InterruptedException {
        return inTurn(caller, () -> changes.preview(jar, where));
    }

    @Override
    public Change promote(String name, Caller caller) throws InterruptedException {
        return succeeded(inTurn(caller, () -> changes.promote(inventory.symbolicName(name), caller)));
    }

    @Override
    public Change rollback(String name, Caller caller) throws InterruptedException {
        return succeeded(inTurn(caller, () -> changes.rollback(inventory.symbolicName(name), caller, "")));
    }

    @Override
    public Change undeploy(String name, Caller caller) throws InterruptedException {
        return succeeded(inTurn(caller, () -> changes.undeploy(inventory.symbolicName(name), caller)));
    }

    @Override
    public Change await(String id) throws InterruptedException {
        return succeeded(turns.call(() -> history.find(id)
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
        return restore.problems();
    }

    private <T> T inTurn(Caller caller, Callable<T> work) throws InterruptedException {
        if (!hostStarted.await(settings.restartSeconds(), TimeUnit.SECONDS)) {
            throw new DeployException("The host is still starting its features. See its log, and try again.");
        }
        history.all().stream()
                .filter(change -> change.outcome().equals(Change.STARTED))
                .forEach(change -> caller.tell("Waiting for the %s of %s by %s to end."
                        .formatted(change.action(), change.bundle(), change.who())));
        return turns.call(() -> {
            try {
                return work.call();
            } finally {
                turns.soon(this::tidy);
            }
        });
    }

    private void tidy() throws IOException {
        jars.keepOnly(
                inventory.decisions().all().stream().flatMap(Decision::allJars).collect(toSet()));
    }

    private List<Change> historyOf(String bundle) {
        return history.all().stream()
                .filter(change -> change.bundle().equals(bundle))
                .toList();
    }

    private Deployment describe(Decision decision) {
        Optional<Bundle> deployed = decision.current()
                .flatMap(
                        hash -> inventory.main(decision.symbolicName()).filter(bundle -> Bundles.isFrom(bundle, hash)));
        String newer = deployed.flatMap(bundle -> inventory
                        .inDistribution(decision.symbolicName())
                        .filter(shipped -> shipped.version().compareTo(bundle.getVersion()) > 0))
                .map(Jar::label)
                .orElse("");
        return new Deployment(
                Jar.shortName(decision.symbolicName()),
                deployed.isPresent(),
                newer,
                probations.endOf(decision.symbolicName()).orElse(null));
    }

    private void announceDeployed(BundleContext context) {
        registrations.add(context.registerService(
                Condition.class,
                Condition.INSTANCE,
                FrameworkUtil.asDictionary(Map.of(Condition.CONDITION_ID, "hotloop.deployed"))));
    }

    private static Change succeeded(Change change) {
        if (!change.outcome().equals(Change.DONE)) {
            throw new DeployException(change.message());
        }
        return change;
    }

    /** A file that outlives a restart of the deployer, but not of the host. */
    private static Path note(BundleContext context, String name) {
        return context.getDataFile(name).toPath();
    }
}
