package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.DeployOptions;
import dev.hotloop.deployer.Preview;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Readiness;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * The changes that can be asked for. Each works out the jar to run and the decision to store, and then calls
 * {@link #run}. A change that was begun is returned as it ended, done or failed, or as a {@link Rollout} if it can have
 * waves. An invalid request throws and is not recorded.
 */
final class Operations {
    private final HostServices services;
    private final Bundles bundles;
    private final Decisions decisions;
    private final Inventory inventory;
    private final History history;
    private final Rollouts rollouts;
    private final Probations probations;
    private final Restart restart;

    /** @param trial null for a version that has run here before, and is not judged again */
    private record Target(
            Jar jar,
            Workspaces where,
            Decision decision,
            @Nullable Terms trial,
            String success) {}

    /**
     * @param mainJar the running version, as {@link Probation#earlier} names it
     * @param tellsHosts whether the outcome is made the wanted version of all hosts
     */
    private record Terms(String mainJar, DeployOptions options, int upToWave, boolean tellsHosts) {}

    @FunctionalInterface
    private interface Attempt {
        Rollout make() throws InterruptedException;
    }

    Operations(Inventory inventory, Rollouts rollouts, Probations probations, Restart restart) {
        this.rollouts = rollouts;
        this.services = inventory.services();
        this.bundles = inventory.bundles();
        this.decisions = inventory.decisions();
        this.inventory = inventory;
        this.history = inventory.history();
        this.probations = probations;
        this.restart = restart;
    }

    Rollout deploy(Path file, Workspaces where, DeployOptions options, Caller caller) throws InterruptedException {
        Jar jar;
        try {
            jar = inventory.copyIn(file);
        } catch (DeployException e) {
            Change change = history.begin(caller.name(), String.valueOf(file.getFileName()), actionFor(where), "", "");
            return new Rollout.Ended(history.failed(change, e.getMessage() + " Nothing was changed."));
        }
        return start(jar, where, options, Integer.MAX_VALUE, true, false, caller);
    }

    /**
     * Returns once the version is up, or refused. Tells no other host.
     *
     * @param runsOnOtherHosts whether the other hosts run the jar already, so that it is not compared with the served kinds
     */
    Rollout start(
            Jar jar, Workspaces where, DeployOptions options, int upToWave, boolean runsOnOtherHosts, Caller caller)
            throws InterruptedException {
        return start(jar, where, options, upToWave, false, runsOnOtherHosts, caller);
    }

    /** The bundle's rollout, while it is in its waves or on probation. */
    Optional<Rollout> rollout(String symbolicName) {
        return rollouts.of(symbolicName).map(Rollout.class::cast);
    }

    private Rollout start(
            Jar jar,
            Workspaces where,
            DeployOptions options,
            int upToWave,
            boolean tellsHosts,
            boolean runsOnOtherHosts,
            Caller caller)
            throws InterruptedException {
        String symbolicName = jar.symbolicName();
        try {
            if (!runsOnOtherHosts) {
                services.requireReadsServedKinds(jar);
            }
        } catch (DeployException e) {
            return refused(inventory.begin(caller.name(), symbolicName, actionFor(where), jar.label()), e);
        }
        prepare(symbolicName);
        Change change = inventory.begin(caller.name(), symbolicName, actionFor(where), jar.label());
        return attempt(symbolicName, change, tellsHosts, () -> {
            Decision before = withRollbackJar(decisions.of(symbolicName));
            Terms terms = new Terms(mainJar(before), options, upToWave, tellsHosts);
            if (!where.all()) {
                Decision decision = before.withCanary(new Decision.Canary(jar.hash(), where.patterns()));
                String success = "%s serves %s, and %s the rest. End that with `promote %s` or `rollback %4$s`."
                        .formatted(jar, where, change.from(), jar.name());
                return run(new Target(jar, where, decision, terms, success), change, caller);
            }
            String success =
                    "Deployed " + jar + (change.from().isEmpty() ? "." : " in place of " + change.from() + ".");
            Decision decision = before.deploying(jar.hash());
            if (!change.from().equals(jar.label())) {
                return run(new Target(jar, where, decision, terms, success), change, caller);
            }
            // The same jar again proves nothing, so its probation goes on.
            Probation probation =
                    before.withoutCanary(services.clock().millis()).probation();
            return run(new Target(jar, where, decision.with(probation), null, success), change, caller);
        });
    }

    Preview preview(Path file, Workspaces where) throws InterruptedException {
        Jar jar = inventory.copyIn(file);
        Optional<Bundle> main = inventory.main(jar.symbolicName());
        try {
            services.requireReadsServedKinds(jar);
            Strategy strategy = Strategy.choose(jar.symbolicName(), where, inventory);
            bundles.discard(bundles.stage(jar, bundles.named(jar.symbolicName())));
            return new Preview(
                    jar.name(),
                    main.map(Inventory::labelOf).orElse(""),
                    jar.label(),
                    strategy.name().toLowerCase(Locale.ROOT),
                    controllersOf(jar.symbolicName()),
                    Strategy.namesOf(main.map(bundles.wiring()::dependants).orElse(List.of())));
        } catch (DeployException e) {
            throw new DeployException(jar + " would be refused: " + e.getMessage());
        }
    }

    Rollout promote(String symbolicName, DeployOptions options, Caller caller) throws InterruptedException {
        prepare(symbolicName);
        Decision decision = decisions.of(symbolicName);
        String name = Jar.shortName(symbolicName);
        Bundle canary = inventory
                .canary(decision)
                .orElseThrow(() -> new DeployException(
                        name + " has no canary to promote. Start one with `deploy JAR --only PATTERN`."));
        Jar jar = Jars.at(Bundles.fileOf(canary).orElseThrow());
        Change change = inventory.begin(caller.name(), symbolicName, Action.PROMOTE, jar.label());
        Terms terms = new Terms(mainJar(decision), options, Integer.MAX_VALUE, true);
        String success = "Promoted " + jar + " in place of " + change.from() + ".";
        Target target = new Target(jar, Workspaces.ALL, decision.deploying(jar.hash()), terms, success);
        return attempt(symbolicName, change, true, () -> handOver(canary, target, change, caller));
    }

    /** @param because empty if an operator asks. Otherwise the host's own reason, as a sentence to add to the message. */
    Change rollback(String symbolicName, Caller caller, String because) throws InterruptedException {
        String name = Jar.shortName(symbolicName);
        Optional<Change> aborted = rollouts.abortWaves(symbolicName, caller.name() + " asked for it");
        if (aborted.isPresent()) {
            Change waves = aborted.get();
            return history.done(
                    history.begin(caller.name(), name, Action.ROLLBACK, waves.to(), waves.from()),
                    waves.message() + because);
        }
        Decision decision = decisions.of(symbolicName);
        if (decision.canary() != null) {
            return endCanary(decision, caller, because);
        }
        if (decision.isEmpty()) {
            throw new DeployException(name + " has no deployed version to roll back. `history` shows what was done.");
        }
        Decision after = decision.rolledBack();
        Jar earlier = earlierJar(decision)
                .orElseThrow(() -> new DeployException(
                        name + " has no earlier version. `undeploy " + name + "` removes it altogether."));
        Change change = inventory.begin(caller.name(), symbolicName, Action.ROLLBACK, earlier.label());
        String success = "Rolled " + name + " back from " + change.from() + " to " + earlier.label() + "." + because;
        return complete(symbolicName, change, () -> {
            if (because.isEmpty()) {
                services.requireReadsServedKinds(earlier);
            }
            return run(new Target(earlier, Workspaces.ALL, after, null, success), change, caller);
        });
    }

    /** What a rollback from the decision's current jar goes to. */
    Optional<Jar> earlierJar(Decision decision) {
        return decision.rolledBack().current().map(inventory.jars()::get).or(() -> inventory.fallback(decision));
    }

    Change undeploy(String symbolicName, Caller caller) throws InterruptedException {
        rollouts.abortWaves(symbolicName, caller.name() + " undeployed the bundle");
        Decision decision = decisions.of(symbolicName);
        String name = Jar.shortName(symbolicName);
        if (decision.isEmpty() && services.admin().bindsOtherHosts(symbolicName)) {
            // A rollback to the distribution's version, or a deploy on another host, may still bind the hosts.
            Change change = inventory.begin(caller.name(), symbolicName, Action.UNDEPLOY, "");
            String success = name + " has no deployed jar here. Each host now serves the version that it has.";
            return complete(symbolicName, change, () -> done(change, success));
        }
        if (decision.isEmpty()) {
            throw new DeployException(
                    name + " was not deployed. To switch it off, use `disable " + name + "` or `features stop`.");
        }
        Decision none = Decision.none(symbolicName);
        Optional<Jar> fallback = inventory.fallback(decision);
        Change change = inventory.begin(
                caller.name(),
                symbolicName,
                Action.UNDEPLOY,
                fallback.map(Jar::label).orElse(""));
        return complete(symbolicName, change, () -> {
            if (fallback.isPresent()) {
                String success = "Undeployed " + name + ". The distribution's " + change.to() + " runs.";
                return run(new Target(fallback.get(), Workspaces.ALL, none, null, success), change, caller);
            }
            remove(none);
            return done(change, "Undeployed and uninstalled " + name + ".");
        });
    }

    private Change endCanary(Decision decision, Caller caller, String because) throws InterruptedException {
        String symbolicName = decision.symbolicName();
        Optional<Bundle> main = inventory.main(symbolicName);
        String to = main.map(Inventory::labelOf).orElse("");
        String from = inventory.canary(decision).map(Inventory::labelOf).orElse("");
        Change change = history.begin(caller.name(), Jar.shortName(symbolicName), Action.ROLLBACK, from, to);
        return complete(symbolicName, change, () -> {
            Decision after = decision.withoutCanary(services.clock().millis());
            if (main.isPresent()) {
                serve(main.get(), Workspaces.ALL, after);
            } else {
                decisions.put(after);
            }
            return done(
                    change,
                    "Ended the canary of " + change.bundle() + ". " + to + " serves every workspace." + because);
        });
    }

    /** Leaves the bundle with no waves, and with its probation under way if it has one. */
    private void prepare(String symbolicName) throws InterruptedException {
        rollouts.abortWaves(symbolicName, "a later change replaces it");
        probations.review();
    }

    private Rollout run(Target target, Change change, Caller caller) throws InterruptedException {
        String symbolicName = target.jar().symbolicName();
        Strategy strategy = Strategy.choose(symbolicName, target.where(), inventory);
        List<Bundle> running = bundles.named(symbolicName);
        List<String> controllers = controllersOf(symbolicName);
        if (strategy == Strategy.RESTART) {
            return new Rollout.Ended(restart(running, target, change, caller));
        }
        Bundle staged = bundles.stage(
                target.jar(),
                Stream.concat(running.stream(), bundles.spares(symbolicName).stream())
                        .toList());
        try {
            Startup startup = new Startup(services, bundles);
            startup.start(staged, controllers, caller::tell);
            startup.whyWebhooksAreNotServed(staged).ifPresent(reason -> caller.tell("Warning: " + reason));
            if (strategy == Strategy.INSTALL) {
                decisions.put(uncompared(target).asStandalone());
                return done(change, target.success());
            }
            if (strategy == Strategy.CANARY) {
                Strategy.requireSplittable(staged);
            }
            return handOver(staged, target, change, caller);
        } catch (RuntimeException e) {
            bundles.discard(staged);
            throw e;
        }
    }

    private Change restart(List<Bundle> running, Target target, Change change, Caller caller)
            throws InterruptedException {
        List<Bundle> dependants = bundles.wiring().dependants(running.get(0));
        List<String> affected = Stream.concat(running.stream(), dependants.stream())
                .map(Bundle::getSymbolicName)
                .toList();
        for (String symbolicName : affected) {
            if (rollouts.inWaves(symbolicName).isPresent()) {
                throw new DeployException(Jar.shortName(symbolicName)
                        + " would restart in the middle of its waves. Let them end, or roll it back.");
            }
        }
        // A new runtime would give the work to the oldest version that is installed.
        for (String symbolicName : affected) {
            rollouts.suspend(symbolicName);
        }
        Bundle staged = bundles.stage(target.jar(), running);
        List<String> others = Strategy.namesOf(dependants);
        if (!others.isEmpty()) {
            caller.tell("Restarting " + String.join(", ", others) + ".");
        }
        caller.restarting(change.id());
        bundles.discard(running.subList(1, running.size()));
        return restart.replace(running.get(0), staged, true, change, uncompared(target), target.success());
    }

    /** Gives a version that is up its workspaces. */
    private Rollout handOver(Bundle chosen, Target target, Change change, Caller caller) throws InterruptedException {
        Terms terms = target.trial();
        if (terms == null || (terms.options().atOnce() && services.settings().probationSeconds() == 0)) {
            serve(chosen, target.where(), target.decision());
            return done(change, target.success());
        }
        String symbolicName = chosen.getSymbolicName();
        boolean splittable = bundles.named(symbolicName).stream().allMatch(Strategy::isSplittable);
        // The workspaces of a canary that is replaced must not go to the main version in between.
        boolean replacesCanary =
                !target.where().all() && decisions.of(symbolicName).canary() != null;
        DeployOptions options = new DeployOptions(
                terms.options().atOnce() || !splittable || replacesCanary,
                terms.options().allowDeletes());
        Rollout rollout = rollouts.begin(
                chosen,
                terms.mainJar(),
                target.where(),
                options,
                new TrialRollout.Request(
                        change, caller, target.decision(), target.success(), splittable, terms.tellsHosts()));
        rollout.allow(terms.upToWave());
        return rollout;
    }

    /** Hands over without a verdict. The decision is stored first, so that a crash does not undo the change. */
    private void serve(Bundle bundle, Workspaces where, Decision decision) throws InterruptedException {
        String symbolicName = decision.symbolicName();
        Decision before = decisions.of(symbolicName);
        decisions.put(decision);
        try {
            rollouts.suspend(symbolicName);
            services.admin().serve(bundle.getBundleId(), where);
        } catch (RuntimeException e) {
            decisions.put(before);
            throw e;
        }
        bundles.discardAllBut(
                symbolicName,
                where.all()
                        ? List.of(bundle)
                        : List.of(bundle, inventory.main(symbolicName).orElseThrow()));
    }

    /** For a version that no other runs beside. It is still rolled back if it keeps ending the JVM. */
    private Decision uncompared(Target target) {
        Terms terms = target.trial();
        return terms == null || services.settings().probationSeconds() == 0
                ? target.decision()
                : target.decision()
                        .with(Probation.beginning(
                                List.of(terms.mainJar()),
                                false,
                                services.clock().millis()));
    }

    /** The main version, as {@link Probation#earlier} names it. A stored jar that no longer fits does not run. */
    private String mainJar(Decision decision) {
        Optional<Bundle> main = inventory.main(decision.symbolicName());
        return decision.current()
                .filter(hash -> main.flatMap(Inventory::jarOf).map(Jar::hash).equals(Optional.of(hash)))
                .orElse(Probation.UNDEPLOYED);
    }

    private void remove(Decision none) throws InterruptedException {
        List<Bundle> installed = bundles.named(none.symbolicName());
        for (Bundle bundle : installed) {
            List<String> users = Strategy.namesOf(bundles.wiring().dependants(bundle));
            if (!users.isEmpty()) {
                throw new DeployException(
                        "its classes are used by " + String.join(", ", users) + ". Undeploy those first.");
            }
        }
        decisions.put(none);
        rollouts.suspend(none.symbolicName());
        bundles.discard(installed);
    }

    /** A bundle that was installed by hand is in no distribution, so its jar is kept for a rollback to find. */
    private Decision withRollbackJar(Decision decision) {
        if (decision.current().isPresent()
                || services.host().jar(decision.symbolicName()).isPresent()) {
            return decision;
        }
        return inventory
                .main(decision.symbolicName())
                .flatMap(Inventory::jarOf)
                .map(jar ->
                        decision.deploying(inventory.copyIn(jar.path()).hash()).asStandalone())
                .orElse(decision);
    }

    private static Action actionFor(Workspaces where) {
        return where.all() ? Action.DEPLOY : Action.CANARY;
    }

    private Rollout done(Change change, String message) {
        return new Rollout.Ended(history.done(change, message));
    }

    /** For a change that has no waves. */
    private Change complete(String symbolicName, Change change, Attempt attempt) throws InterruptedException {
        return attempt(symbolicName, change, true, attempt).outcome().join();
    }

    private Rollout attempt(String symbolicName, Change change, boolean tellsHosts, Attempt attempt)
            throws InterruptedException {
        try {
            Rollout rollout = attempt.make();
            if (tellsHosts
                    && rollout instanceof Rollout.Ended ended
                    && ended.change().outcome().equals(Change.DONE)) {
                String problem = services.tellOtherHosts(symbolicName, !Action.UNDEPLOY.matches(change));
                return problem.isEmpty() ? ended : done(change, ended.change().message() + problem);
            }
            return rollout;
        } catch (DeployException e) {
            return refused(change, e);
        } catch (RuntimeException e) {
            history.failed(change, Messages.refused(change, Causes.of(e) + ". See the host's log."));
            throw e;
        }
    }

    private Rollout refused(Change change, DeployException cause) {
        return new Rollout.Ended(
                history.failed(change, Messages.refusedUntouched(change, String.valueOf(cause.getMessage()))));
    }

    private List<String> controllersOf(String symbolicName) {
        List<Long> ids =
                bundles.named(symbolicName).stream().map(Bundle::getBundleId).toList();
        return services.readiness().stream()
                .filter(version -> ids.contains(version.bundleId()))
                .map(Readiness::controller)
                .distinct()
                .sorted()
                .toList();
    }
}
