package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployOptions;
import dev.hotloop.runtime.Workspaces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends probations, follows other hosts' rollbacks, and deploys from the watched folder. The outcomes go to the log. */
final class AutomaticChanges {
    private static final Logger LOG = LoggerFactory.getLogger(AutomaticChanges.class);

    private final Inventory inventory;
    private final HostServices services;
    private final Operations operations;
    private final Probations probations;
    private final Rollouts rollouts;
    private final DeployFolder folder;

    /** Jars that failed while the host was not ready, perhaps only for lack of the server. They get one more try. */
    private final Set<Path> retryWhenReady = new HashSet<>();
    /** By symbolic name, the version that was wanted of all hosts in the last round. */
    private final Map<String, String> wanted = new HashMap<>();

    AutomaticChanges(
            Inventory inventory, Operations operations, Probations probations, Rollouts rollouts, DeployFolder folder) {
        this.rollouts = rollouts;
        this.inventory = inventory;
        this.services = inventory.services();
        this.operations = operations;
        this.probations = probations;
        this.folder = folder;
    }

    /** @return whether anything was tried */
    boolean run() throws InterruptedException, IOException {
        boolean ended = reviewRollouts();
        probations.review();
        if (!retryWhenReady.isEmpty() && services.isReady()) {
            retryWhenReady.forEach(folder::forget);
            retryWhenReady.clear();
        }
        Optional<Path> jar = rollouts.moving().isEmpty() ? folder.next() : Optional.empty();
        if (jar.isPresent()) {
            deploy(jar.get());
        }
        return jar.isPresent() || ended;
    }

    /**
     * Also notes what is wanted right after a rollout has changed that, so that no later change of it is missed.
     *
     * @return whether a rollout has ended
     */
    boolean reviewRollouts() throws InterruptedException {
        boolean ended = rollouts.review();
        for (Decision decision : inventory.decisions().all()) {
            ended |= followRollback(decision);
        }
        return ended;
    }

    /** Rolls back if the wanted version has just changed from this host's to the one that it had before. */
    private boolean followRollback(Decision decision) throws InterruptedException {
        String symbolicName = decision.symbolicName();
        String now = services.runtime()
                .get()
                .flatMap(admin -> admin.wantedVersion(symbolicName))
                .orElse("");
        String before = wanted.put(symbolicName, now);
        if (before == null || before.equals(now) || decision.canary() != null) {
            return false;
        }
        boolean follows = inventory.main(symbolicName).map(Inventory::labelOf).equals(Optional.of(before))
                && operations.earlierJar(decision).map(Jar::label).equals(Optional.of(now))
                && rollouts.inWaves(symbolicName).isEmpty();
        if (follows) {
            operations.rollback(symbolicName, () -> "hosts", " Another host had done so.");
        }
        return follows;
    }

    private void deploy(Path jar) throws InterruptedException {
        boolean readyBefore = services.isReady();
        Rollout rollout =
                operations.deploy(jar, Workspaces.ALL, DeployOptions.DEFAULT, () -> "deploy/" + jar.getFileName());
        if (rollout instanceof Rollout.Ended ended && ended.change().outcome().equals(Change.FAILED)) {
            Change change = ended.change();
            LOG.warn(change.message());
            if (!readyBefore && !services.isReady() && !change.to().isEmpty()) {
                retryWhenReady.add(jar);
            }
        }
    }
}
