package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.Readiness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * Replaces a bundle that cannot run beside its successor: stop the old one, rewire its dependants, start the new one,
 * and wait until everything is running again, or else do the same in reverse.
 *
 * <p>The deployer depends on the runtime, so replacing that restarts the deployer halfway. Hence the second half works
 * from a checkpoint file, which either this deployer or the next one reads. The file is in the framework's cache, which
 * is wiped when the host starts; the host then starts from the last stored decision.
 */
record Restart(
        HostServices services,
        Bundles bundles,
        Decisions decisions,
        History history,
        JsonFile<Restart.Checkpoint> checkpoint) {
    /**
     * @param decision what to store once the new version is up
     * @param previousJar the old version's jar
     * @param active the bundles that were active and must be so again, beside the one that is replaced
     * @param controllers those that were running and must be so again
     */
    record Plan(
            Change change,
            Decision decision,
            String success,
            String previousJar,
            boolean wasActive,
            boolean start,
            boolean hadRuntime,
            List<Long> active,
            List<String> controllers) {}

    /** @param failure why the new version is being taken out again, or empty while it is being put in */
    record Step(Plan plan, long incoming, String failure) {}

    record Checkpoint(@Nullable Step step) {}

    /**
     * @param staged installed and known to fit
     * @param start whether to start it, which at the host's start is left to the launcher
     * @return the change as it ended, done or failed
     */
    Change replace(Bundle old, Bundle staged, boolean start, Change change, Decision decision, String success)
            throws InterruptedException {
        Plan plan = new Plan(
                change,
                decision,
                success,
                Bundles.fileOf(old).orElseThrow().toString(),
                old.getState() == Bundle.ACTIVE,
                start,
                services.hasRuntime(),
                bundles.wiring().dependants(old).stream()
                        .filter(dependant -> dependant.getState() == Bundle.ACTIVE)
                        .map(Bundle::getBundleId)
                        .toList(),
                services.readiness().stream()
                        .filter(version ->
                                isReady(version) && !version.symbolicName().equals(old.getSymbolicName()))
                        .map(Readiness::controller)
                        .distinct()
                        .toList());
        return exchange(old, staged, new Step(plan, staged.getBundleId(), ""));
    }

    /** Finishes what the deployer before this one began. */
    void resume() throws InterruptedException {
        Optional<Step> step = checkpoint.read().map(Checkpoint::step);
        if (step.isPresent()) {
            bundles.refresh(List.of(), limit());
            finish(step.get());
        }
    }

    private Change exchange(Bundle outgoing, Bundle incoming, Step step) throws InterruptedException {
        checkpoint.write(new Checkpoint(step));
        // The incoming bundle may have been wired to the outgoing one's exports.
        List<Bundle> stale = new ArrayList<>(List.of(incoming));
        if (bundles.uninstall(outgoing)) {
            stale.add(outgoing);
        }
        bundles.refresh(stale, limit());
        return finish(step);
    }

    private Change finish(Step step) throws InterruptedException {
        Plan plan = step.plan();
        Bundle incoming = bundles.withId(step.incoming()).orElseThrow();
        if (!step.failure().isEmpty()) {
            return finishRollback(step, incoming);
        }
        try {
            awaitRestored(plan, incoming, plan.start());
            decisions.put(plan.decision());
        } catch (DeployException e) {
            Bundle previous = bundles.install(Path.of(plan.previousJar()));
            return exchange(incoming, previous, new Step(plan, previous.getBundleId(), String.valueOf(e.getMessage())));
        }
        checkpoint.write(new Checkpoint(null));
        return history.done(plan.change(), plan.success());
    }

    private Change finishRollback(Step step, Bundle previous) throws InterruptedException {
        Change change = step.plan().change();
        String outcome;
        try {
            awaitRestored(step.plan(), previous, step.plan().wasActive());
            outcome = change.from() + " is back.";
        } catch (DeployException e) {
            outcome = change.from() + " was put back, but " + e.getMessage();
        }
        checkpoint.write(new Checkpoint(null));
        return history.failed(change, Messages.refused(change, step.failure()) + " " + outcome);
    }

    private void awaitRestored(Plan plan, Bundle bundle, boolean start) throws InterruptedException {
        if (start) {
            new Startup(services, bundles).start(bundle, List.of(), progress -> {});
        }
        // A dependant that failed to restart with a bad version stays stopped unless it is started again.
        stoppedDependants(plan).forEach(bundles::startUnattended);
        Optional<String> obstacle = services.waiter().await(limit(), services::objectsListed, () -> obstacle(plan));
        if (obstacle.isPresent()) {
            throw Waiter.timedOut(services.settings().restartSeconds(), "restartSeconds", obstacle.get());
        }
    }

    private Optional<String> obstacle(Plan plan) {
        if (plan.hadRuntime() && !services.hasRuntime()) {
            return Optional.of("the runtime has not started");
        }
        List<Readiness> now = services.readiness();
        for (String name : plan.controllers()) {
            List<Readiness> versions = now.stream()
                    .filter(version -> version.controller().equals(name))
                    .toList();
            if (versions.stream().noneMatch(Restart::isReady)) {
                return Optional.of("controller " + name + " has not come back"
                        + (versions.isEmpty() ? "" : ": " + versions.get(0).detail()));
            }
        }
        return stoppedDependants(plan)
                .findAny()
                .map(dependant -> "bundle " + dependant.getSymbolicName() + " has not come back");
    }

    private Stream<Bundle> stoppedDependants(Plan plan) {
        return plan.active().stream()
                .flatMap(id -> bundles.withId(id).stream())
                .filter(dependant -> dependant.getState() != Bundle.ACTIVE);
    }

    private static boolean isReady(Readiness version) {
        return version.phase() == Readiness.Phase.READY;
    }

    private Duration limit() {
        return Duration.ofSeconds(services.settings().restartSeconds());
    }
}
