package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the stored decisions into effect when the host starts. By then the launcher has installed the distribution's
 * bundles, and it starts no controller until this is done. A jar that no longer fits is left out, and its decision kept.
 */
final class Restore {
    private static final Logger LOG = LoggerFactory.getLogger(Restore.class);
    private static final String WHO = "host";
    /** A bundle whose activation hangs holds up readiness and other changes for no longer than this. */
    private static final Duration START_LIMIT = Duration.ofSeconds(10);

    /**
     * Restoring the runtime restarts the deployer, so the progress is noted in the framework's cache.
     *
     * @param tried the symbolic names of the bundles that have been tried
     * @param untold the bundles whose last change the other hosts may not have been told of
     */
    record Progress(List<String> tried, boolean started, List<String> untold) {}

    private final Inventory inventory;
    private final Bundles bundles;
    private final Jars jars;
    private final History history;
    private final Restart restart;
    private final Probations probations;
    private final JsonFile<Progress> checkpoint;
    private final List<String> untold = new ArrayList<>();

    Restore(Inventory inventory, Restart restart, Probations probations, Path checkpoint) {
        this.probations = probations;
        this.inventory = inventory;
        this.bundles = inventory.bundles();
        this.jars = inventory.jars();
        this.history = inventory.history();
        this.restart = restart;
        this.checkpoint = new JsonFile<>(checkpoint, Progress.class);
    }

    /** @param inAPlan whether the last host ended during a plan */
    void install(boolean inAPlan) throws InterruptedException {
        if (checkpoint.read().isEmpty()) {
            boolean inAChange = history.all().stream()
                    .anyMatch(change -> change.outcome().equals(Change.STARTED) && !Action.RESTORE.matches(change));
            List<String> settled = new ArrayList<>(closeInterrupted());
            probations.countRestart(inAChange || inAPlan).ifPresent(settled::add);
            checkpoint.write(new Progress(List.of(), false, settled));
        }
        probations.started();
        Progress progress = checkpoint.read().orElseThrow();
        if (progress.started()) {
            return;
        }
        List<String> tried = new ArrayList<>(progress.tried());
        for (Decision decision : inWiringOrder()) {
            if (!tried.contains(decision.symbolicName())) {
                tried.add(decision.symbolicName());
                checkpoint.write(new Progress(tried, false, progress.untold()));
                installMain(decision);
                installCanary(decision);
            }
        }
        split();
        problems().forEach(LOG::warn);
    }

    /** Tells the runtime of the canaries, which it forgets when it restarts. */
    void split() {
        for (Decision decision : inventory.decisions().all()) {
            if (inventory.services().hasRuntime()) {
                inventory.serveCanary(decision);
            }
        }
    }

    /** Starts, once per start of the host, the deployed bundles that no feature would start. */
    void startStandalone() throws InterruptedException {
        Optional<Progress> progress = checkpoint.read();
        if (progress.filter(Progress::started).isPresent()) {
            return;
        }
        checkpoint.write(new Progress(List.of(), true, List.of()));
        untold.addAll(progress.map(Progress::untold).orElse(List.of()));
        bundles.startAll(standalone(), START_LIMIT);
    }

    /** Makes a version that this start has settled on the wanted one, once the host can. */
    void tellOtherHosts() {
        HostServices services = inventory.services();
        untold.removeIf(symbolicName -> {
            Optional<Bundle> main = inventory.main(symbolicName);
            return services.hasRuntime()
                    && main.stream().allMatch(new Startup(services, bundles)::hasRegistered)
                    && services.tellOtherHosts(symbolicName, main.isPresent()).isEmpty();
        });
    }

    /** The deployed bundles that no feature would start. */
    List<Bundle> standalone() {
        return inventory.decisions().all().stream()
                .filter(decision -> decision.standalone()
                        || inventory
                                .services()
                                .host()
                                .jar(decision.symbolicName())
                                .isEmpty())
                .flatMap(decision -> bundles.named(decision.symbolicName()).stream())
                .toList();
    }

    /** Any thread may ask. */
    List<String> problems() {
        try {
            return inventory.decisions().all().stream()
                    .filter(decision -> !isInEffect(decision))
                    .flatMap(decision -> lastFailure(Jar.shortName(decision.symbolicName())).stream())
                    .toList();
        } catch (DeployException e) {
            return List.of(e.getMessage() + " Until then no deployed jar runs.");
        }
    }

    private boolean isInEffect(Decision decision) {
        return decision.current().stream()
                        .allMatch(hash -> inventory
                                .mainFrom(decision.symbolicName(), hash)
                                .isPresent())
                && (decision.canary() == null || inventory.canary(decision).isPresent());
    }

    private Optional<String> lastFailure(String bundle) {
        return history.all().stream()
                .filter(change -> change.bundle().equals(bundle) && Action.RESTORE.matches(change))
                .reduce((older, newer) -> newer)
                .filter(change -> change.outcome().equals(Change.FAILED))
                .map(change -> change.message() + " `undeploy " + bundle + "` forgets the jar.");
    }

    /**
     * Ends the changes during which the last host stopped. One whose decision had been stored is done.
     *
     * @return the symbolic names of the bundles of those
     */
    private List<String> closeInterrupted() {
        List<String> stored = new ArrayList<>();
        for (Change change : history.all()) {
            if (change.outcome().equals(Change.STARTED)) {
                String stopped = "The host stopped during this " + change.action() + ".";
                Optional<String> symbolicName = storedBy(change);
                symbolicName.ifPresent(stored::add);
                if (symbolicName.isPresent()) {
                    history.done(change, stopped + " The change had been made, and holds.");
                } else {
                    history.interrupted(change, stopped + " It started again with the version that it had before.");
                }
            }
        }
        return stored;
    }

    /** The bundle's symbolic name, if the decisions say what the change asked for. */
    private Optional<String> storedBy(Change change) {
        try {
            String symbolicName = inventory.symbolicName(change.bundle());
            Decision decision = inventory.decisions().of(symbolicName);
            Decision.Canary canary = decision.canary();
            Optional<Jar> latest = canary != null
                    ? Optional.of(jars.get(canary.jar()))
                    : decision.current().map(jars::get).or(() -> inventory.inDistribution(symbolicName));
            return Optional.of(symbolicName)
                    .filter(name -> Action.CANARY.matches(change) == (canary != null)
                            && !Action.RESTORE.matches(change)
                            && (Action.UNDEPLOY.matches(change)
                                    ? decision.isEmpty()
                                    : latest.map(Jar::label).equals(Optional.of(change.to()))));
        } catch (DeployException unknown) {
            // A bundle that was undeployed, and is in no distribution, has left no name behind.
            return Optional.of(change.bundle()).filter(name -> Action.UNDEPLOY.matches(change));
        }
    }

    /** Features list a bundle before those that need it. What no feature has comes last. */
    private List<Decision> inWiringOrder() {
        return inventory.decisions().all().stream()
                .sorted(Comparator.comparingLong(decision -> inventory
                        .main(decision.symbolicName())
                        .map(Bundle::getBundleId)
                        .orElse(Long.MAX_VALUE)))
                .toList();
    }

    private void installMain(Decision decision) throws InterruptedException {
        Optional<String> hash = decision.current();
        if (hash.isEmpty()) {
            return;
        }
        Optional<Bundle> shipped = inventory.main(decision.symbolicName());
        String to = "";
        try {
            Jar jar = jars.get(hash.get());
            to = jar.label();
            Bundle staged = bundles.stage(jar, shipped.stream().toList());
            if (shipped.isPresent() && isInUse(shipped.get())) {
                boolean start = shipped.get().getState() == Bundle.ACTIVE;
                restart.replace(shipped.get(), staged, start, begin(decision, to), decision, "Restored " + jar + ".");
            } else if (shipped.isPresent()) {
                bundles.discard(shipped.get());
            }
        } catch (DeployException e) {
            fail(decision, to, e);
        }
    }

    private void installCanary(Decision decision) throws InterruptedException {
        Decision.Canary canary = decision.canary();
        if (canary == null) {
            return;
        }
        try {
            Jar jar = jars.get(canary.jar());
            if (inventory.main(decision.symbolicName()).isEmpty()) {
                // Its feature was not chosen. Should that be started later, it must find both versions.
                Jar main = inventory
                        .inDistribution(decision.symbolicName())
                        .orElseThrow(() -> new DeployException("no version is left for the other workspaces."));
                bundles.install(main.path());
            }
            bundles.stage(jar, List.of());
        } catch (DeployException e) {
            fail(decision, "", e);
        }
    }

    private boolean isInUse(Bundle bundle) {
        return bundle.getState() == Bundle.ACTIVE
                || !bundles.wiring().dependants(bundle).isEmpty();
    }

    private Change begin(Decision decision, String to) {
        return inventory.begin(WHO, decision.symbolicName(), Action.RESTORE, to);
    }

    private void fail(Decision decision, String to, DeployException cause) {
        Change change = begin(decision, to);
        history.failed(
                change,
                Messages.refused(change, String.valueOf(cause.getMessage()))
                        + (change.from().isEmpty() ? "" : " " + change.from() + " runs instead."));
    }
}
