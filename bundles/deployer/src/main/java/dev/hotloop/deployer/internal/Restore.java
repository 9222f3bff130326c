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
     */
    record Progress(List<String> tried, boolean started) {}

    private final Inventory inventory;
    private final Bundles bundles;
    private final Jars jars;
    private final History history;
    private final Restart restart;
    private final JsonFile<Progress> checkpoint;

    Restore(Inventory inventory, Jars jars, History history, Restart restart, Path checkpoint) {
        this.inventory = inventory;
        this.bundles = inventory.bundles();
        this.jars = jars;
        this.history = history;
        this.restart = restart;
        this.checkpoint = new JsonFile<>(checkpoint, Progress.class);
    }

    void install() throws InterruptedException {
        if (checkpoint.read().isEmpty()) {
            closeInterrupted();
            checkpoint.write(new Progress(List.of(), false));
        }
        Progress progress = checkpoint.read().orElseThrow();
        if (progress.started()) {
            return;
        }
        List<String> tried = new ArrayList<>(progress.tried());
        for (Decision decision : inWiringOrder()) {
            if (!tried.contains(decision.symbolicName())) {
                tried.add(decision.symbolicName());
                checkpoint.write(new Progress(tried, false));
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
            Decision.Canary canary = decision.canary();
            if (canary != null && inventory.services().hasRuntime()) {
                inventory
                        .canary(decision)
                        .ifPresent(bundle -> inventory.services().admin().serve(bundle.getBundleId(), canary.where()));
            }
        }
    }

    /** Starts, once per start of the host, the deployed bundles that no feature would start. */
    void startStandalone() throws InterruptedException {
        if (checkpoint.read().filter(Progress::started).isPresent()) {
            return;
        }
        checkpoint.write(new Progress(List.of(), true));
        bundles.startAll(standalone(), START_LIMIT);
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
        Optional<Bundle> main = inventory.main(decision.symbolicName());
        return decision.current().stream()
                        .allMatch(hash -> main.filter(bundle -> Bundles.isFrom(bundle, hash))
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

    private void closeInterrupted() {
        for (Change change : history.all()) {
            if (change.outcome().equals(Change.STARTED)) {
                history.failed(
                        change,
                        "The host stopped during this " + change.action()
                                + ". It started again with the last version that had come up.");
            }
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
        String from =
                inventory.main(decision.symbolicName()).map(Inventory::labelOf).orElse("");
        return history.begin(WHO, Jar.shortName(decision.symbolicName()), Action.RESTORE, from, to);
    }

    private void fail(Decision decision, String to, DeployException cause) {
        Change change = begin(decision, to);
        history.failed(
                change,
                Messages.refused(change, String.valueOf(cause.getMessage()))
                        + (change.from().isEmpty() ? "" : " " + change.from() + " runs instead."));
    }
}
