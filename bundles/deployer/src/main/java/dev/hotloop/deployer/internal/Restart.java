package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.State;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * Replaces a bundle that cannot run beside its successor: stop the old one, rewire its dependants, start the new one,
 * and see that everything comes back, or else do the same in reverse.
 *
 * <p>The deployer depends on the runtime, so replacing that restarts the deployer halfway. Hence the second half works
 * from a note, and it is all one whether this deployer or the next one reads it. The note lies in the framework's
 * cache and so dies with the host, which then starts from the last stored decision.
 */
final class Restart {
    /**
     * @param decision what to store once the new version is up
     * @param wayBack the old version's jar
     * @param active the bundles that were active and must be so again, beside the one that is replaced
     * @param controllers those that were running and must be so again
     */
    record Plan(
            Change change,
            Decision decision,
            String success,
            String wayBack,
            boolean wasActive,
            boolean start,
            boolean hadRuntime,
            List<Long> active,
            List<String> controllers) {}

    /** @param failure why the new version is being taken out again, or empty while it is being put in */
    record Step(Plan plan, long incoming, String failure) {}

    record Note(@Nullable Step step) {}

    private final Surroundings surroundings;
    private final Bundles bundles;
    private final Decisions decisions;
    private final History history;
    private final JsonFile<Note> note;

    Restart(Surroundings surroundings, Bundles bundles, Decisions decisions, History history, Path note) {
        this.surroundings = surroundings;
        this.bundles = bundles;
        this.decisions = decisions;
        this.history = history;
        this.note = new JsonFile<>(note, Note.class);
    }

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
                surroundings.hasRuntime(),
                bundles.wiring().dependants(old).stream()
                        .filter(dependant -> dependant.getState() == Bundle.ACTIVE)
                        .map(Bundle::getBundleId)
                        .toList(),
                surroundings.controllers().stream()
                        .filter(controller ->
                                isUp(controller) && !controller.bundle().equals(change.bundle()))
                        .map(ControllerInfo::name)
                        .toList());
        return exchange(old, staged, new Step(plan, staged.getBundleId(), ""));
    }

    /** Finishes what the deployer before this one began. */
    void resume() throws InterruptedException {
        Optional<Step> step = note.read().map(Note::step);
        if (step.isPresent()) {
            bundles.refresh(List.of(), limit());
            finish(step.get());
        }
    }

    private Change exchange(Bundle outgoing, Bundle incoming, Step step) throws InterruptedException {
        note.write(new Note(step));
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
            return finishReversal(step, incoming);
        }
        try {
            bringBack(plan, incoming, plan.start());
            decisions.put(plan.decision());
        } catch (DeployException e) {
            Bundle previous = bundles.install(Path.of(plan.wayBack()));
            return exchange(incoming, previous, new Step(plan, previous.getBundleId(), String.valueOf(e.getMessage())));
        }
        note.write(new Note(null));
        return history.done(plan.change(), plan.success());
    }

    private Change finishReversal(Step step, Bundle previous) throws InterruptedException {
        Change change = step.plan().change();
        String outcome;
        try {
            bringBack(step.plan(), previous, step.plan().wasActive());
            outcome = change.from() + " is back.";
        } catch (DeployException e) {
            outcome = change.from() + " was put back, but " + e.getMessage();
        }
        note.write(new Note(null));
        return history.failed(change, Messages.refused(change, step.failure()) + " " + outcome);
    }

    private void bringBack(Plan plan, Bundle bundle, boolean start) throws InterruptedException {
        if (start) {
            new Startup(surroundings, bundles).bringUp(bundle, List.of(), progress -> {});
        }
        // A dependant that failed to restart with a bad version stays stopped unless it is started again.
        plan.active().stream()
                .flatMap(id -> bundles.withId(id).stream())
                .filter(dependant -> dependant.getState() != Bundle.ACTIVE)
                .forEach(bundles::startUnattended);
        Startup.await(surroundings.settings().restartSeconds(), "restartSeconds", () -> obstacle(plan));
    }

    private Optional<String> obstacle(Plan plan) {
        if (plan.hadRuntime() && !surroundings.hasRuntime()) {
            return Optional.of("the runtime has not started");
        }
        List<ControllerInfo> now = surroundings.controllers();
        for (String name : plan.controllers()) {
            Optional<ControllerInfo> found =
                    now.stream().filter(other -> other.name().equals(name)).findAny();
            if (found.filter(Restart::isUp).isEmpty()) {
                return Optional.of("controller " + name + " has not come back"
                        + found.map(controller -> ": " + controller.detail()).orElse(""));
            }
        }
        return plan.active().stream()
                .flatMap(id -> bundles.withId(id).stream())
                .filter(dependant -> dependant.getState() != Bundle.ACTIVE)
                .findAny()
                .map(dependant -> "bundle " + dependant.getSymbolicName() + " has not come back");
    }

    private static boolean isUp(ControllerInfo controller) {
        return controller.versions().stream().anyMatch(version -> version.state() == State.RUNNING);
    }

    private Duration limit() {
        return Duration.ofSeconds(surroundings.settings().restartSeconds());
    }
}
