package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.internal.Probation.Stage;
import dev.hotloop.deployer.internal.TrialRollout.Earlier;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the stored {@link Probation}s going across restarts. Used on the deployer's thread. */
final class Probations {
    private static final Logger LOG = LoggerFactory.getLogger(Probations.class);

    /** How long a version that is not compared must last after a start, to count as running. */
    private static final Duration STARTING = Duration.ofSeconds(2);

    private final Inventory inventory;
    private final HostServices services;
    private final Decisions decisions;
    private final History history;
    private final Rollouts rollouts;
    /** The time of the first review, which comes when the host has started its bundles. */
    private long startedAt;

    Probations(Inventory inventory, Rollouts rollouts) {
        this.inventory = inventory;
        this.services = inventory.services();
        this.decisions = inventory.decisions();
        this.history = inventory.history();
        this.rollouts = rollouts;
    }

    /**
     * Counts how the last host ended, before any deployed jar runs. If versions have seen too many ends, the one that was
     * deployed last is rolled back.
     *
     * @param excused whether it ended during a change or a plan, whose version is then the likelier cause
     * @return the symbolic name of that bundle
     */
    Optional<String> countRestart(boolean excused) {
        stored().forEach(decision -> decisions.put(decision.with(
                excused ? of(decision).at(Stage.STARTING) : of(decision).afterRestart())));
        List<Decision> crashed = stored().stream()
                .filter(decision -> of(decision).hasCrashed())
                .sorted(Comparator.comparingLong(decision -> -of(decision).since()))
                .toList();
        crashed.stream()
                .skip(1)
                .forEach(decision -> decisions.put(decision.with(of(decision).reprieved())));
        crashed.stream().findFirst().ifPresent(this::rollBack);
        return crashed.stream().findFirst().map(Decision::symbolicName);
    }

    /** Notes that the deployer has started, perhaps after a restart of its own. */
    void started() {
        for (Decision decision : stored()) {
            if (of(decision).stage() == Stage.STOPPED) {
                decisions.put(decision.with(of(decision).at(Stage.STARTING)));
            }
        }
    }

    /** Notes an orderly stop. A signal is one; a call of {@link System#exit} can only be some bundle's. */
    void stopped() {
        boolean exited = Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
        if (!exited) {
            stored().forEach(
                            decision -> decisions.put(decision.with(of(decision).at(Stage.STOPPED))));
        }
    }

    /** Resumes comparisons, and ends the probations without one when their time is up. */
    void review() throws InterruptedException {
        long now = services.clock().millis();
        startedAt = startedAt == 0 ? now : startedAt;
        long lasts = Duration.ofSeconds(services.settings().probationSeconds()).toMillis();
        for (Decision decision : stored()) {
            Probation probation = of(decision);
            Optional<Trial.Status> trial = rollouts.of(decision.symbolicName()).map(rollout -> rollout.trial.status());
            boolean running = probation.compared()
                    ? trial.filter(status -> status.passed() > 0).isPresent()
                    : now - startedAt > STARTING.toMillis();
            if (trial.isEmpty()
                    && (probation.compared() ? lasts == 0 : now - Math.max(startedAt, probation.since()) > lasts)) {
                decisions.put(decision.with(null));
            } else if (trial.isEmpty() && probation.compared()) {
                resume(decision);
            } else if (running && probation.stage() == Stage.STARTING) {
                decisions.put(decision.with(probation.at(Stage.RUNNING)));
            }
        }
    }

    /** Does nothing until the version's controllers have started. */
    private void resume(Decision decision) throws InterruptedException {
        Decision.Canary canary = decision.canary();
        Optional<Bundle> main = inventory.main(decision.symbolicName());
        Optional<Bundle> latest = canary != null
                ? inventory.canary(decision)
                : main.filter(
                        bundle -> Bundles.isFrom(bundle, decision.current().orElseThrow()));
        if (latest.isEmpty()) {
            decisions.put(decision.with(null));
            return;
        }
        if (!new Startup(services, inventory.bundles()).hasRegistered(latest.get())) {
            return;
        }
        List<Earlier> earlier = new ArrayList<>();
        for (String jar : of(decision).earlier()) {
            Optional<Bundle> bundle = canary != null && earlier.isEmpty() ? main : startSpare(decision, jar);
            bundle.ifPresent(started -> earlier.add(new Earlier(jar, started)));
        }
        if (earlier.isEmpty()) {
            decisions.put(decision.with(of(decision).uncompared()));
        } else {
            rollouts.resume(latest.get(), earlier, canary == null ? Workspaces.ALL : canary.where());
        }
    }

    private Optional<Bundle> startSpare(Decision decision, String hash) throws InterruptedException {
        Bundles bundles = inventory.bundles();
        Bundle spare = null;
        try {
            Jar jar = jarOf(decision, hash).orElseThrow(() -> new DeployException("its jar is gone"));
            spare = bundles.stage(jar, List.of());
            bundles.keepAsSpare(spare);
            new Startup(services, bundles).start(spare, List.of(), progress -> {});
            return Optional.of(spare);
        } catch (DeployException e) {
            LOG.warn("{} cannot be compared with an earlier version: {}", decision.symbolicName(), e.getMessage());
            if (spare != null) {
                bundles.discard(spare);
            }
            return Optional.empty();
        }
    }

    private void rollBack(Decision decision) {
        Decision.Canary canary = decision.canary();
        List<String> earlier = of(decision).earlier();
        String name = Jar.shortName(decision.symbolicName());
        String from = labelOf(
                decision, canary != null ? canary.jar() : decision.current().orElseThrow());
        String to = labelOf(decision, earlier.get(0));
        Change change = history.begin("probation", name, Action.ROLLBACK, from, to);
        decisions.put(decision.backTo(earlier, services.clock().millis()));
        String because =
                "the host kept ending without being stopped, as when a version fills the heap or ends the JVM.";
        history.revoke(name, from, because);
        history.done(
                change,
                (to.isEmpty() ? "Removed %s %s." : "Rolled %s back from %s to " + to + ".").formatted(name, from)
                        + " It failed its probation: " + because);
    }

    private String labelOf(Decision decision, String hash) {
        try {
            return jarOf(decision, hash).map(Jar::label).orElse("");
        } catch (DeployException damaged) {
            return hash;
        }
    }

    private Optional<Jar> jarOf(Decision decision, String hash) {
        return hash.equals(Probation.UNDEPLOYED)
                ? inventory.fallback(decision)
                : Optional.of(inventory.jars().get(hash));
    }

    private List<Decision> stored() {
        return decisions.all().stream()
                .filter(decision -> decision.probation() != null)
                .toList();
    }

    private static Probation of(Decision decision) {
        return Objects.requireNonNull(decision.probation());
    }
}
