package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Caller;
import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.Preview;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Readiness;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.osgi.framework.Bundle;

/**
 * The changes that can be asked for. Each works out the jar to run and the decision to store, and then calls
 * {@link #run}. A change that was begun is returned as it ended, done or failed; an invalid request throws and is not
 * recorded.
 */
final class Operations {
    private final HostServices services;
    private final Bundles bundles;
    private final Decisions decisions;
    private final Inventory inventory;
    private final Jars jars;
    private final History history;
    private final Probations probations;
    private final Restart restart;

    /** @param probation whether the jar goes on probation */
    private record Target(Jar jar, Workspaces where, Decision decision, boolean probation, String success) {}

    @FunctionalInterface
    private interface Attempt {
        Change make() throws InterruptedException;
    }

    Operations(Inventory inventory, Jars jars, History history, Probations probations, Restart restart) {
        this.services = inventory.services();
        this.bundles = inventory.bundles();
        this.decisions = inventory.decisions();
        this.inventory = inventory;
        this.jars = jars;
        this.history = history;
        this.probations = probations;
        this.restart = restart;
    }

    Change deploy(Path file, Workspaces where, Caller caller) throws InterruptedException {
        Action action = where.all() ? Action.DEPLOY : Action.CANARY;
        Jar jar;
        try {
            jar = copyIn(file);
        } catch (DeployException e) {
            Change change = history.begin(caller.name(), String.valueOf(file.getFileName()), action, "", "");
            return history.failed(change, e.getMessage() + " Nothing was changed.");
        }
        Change change = begin(caller, jar.symbolicName(), action, jar.label());
        return attempt(jar.symbolicName(), change, () -> {
            Decision before = withRollbackJar(decisions.of(jar.symbolicName()));
            boolean probation = !change.from().isEmpty() && !change.from().equals(jar.label());
            Target target = where.all()
                    ? new Target(
                            jar,
                            where,
                            before.deploying(jar.hash()),
                            probation,
                            "Deployed " + jar + (change.from().isEmpty() ? "." : " in place of " + change.from() + "."))
                    : new Target(
                            jar,
                            where,
                            before.withCanary(new Decision.Canary(jar.hash(), where.patterns())),
                            probation,
                            "%s serves %s, and %s the rest. End that with `promote %s` or `rollback %4$s`."
                                    .formatted(jar, where, change.from(), jar.name()));
            return run(target, change, caller);
        });
    }

    /** Returns once the version is up, or refused. Tells no other host. */
    Rollout start(Jar jar, Workspaces where, boolean atOnce, boolean allowDeletes, int upToWave, Caller caller)
            throws InterruptedException {
        Change change = deploy(jar.path(), where, caller);
        Rollout.Phase phase = change.outcome().equals(Change.DONE) ? Rollout.Phase.DONE : Rollout.Phase.FAILED;
        return new Rollout.Ended(new Rollout.Progress(phase, 1, 1, change.message()));
    }

    /** The bundle's rollout, while it is in its waves or on probation. */
    Optional<Rollout> rollout(String symbolicName) {
        return Optional.empty();
    }

    Preview preview(Path file, Workspaces where) throws InterruptedException {
        Jar jar = copyIn(file);
        Optional<Bundle> main = inventory.main(jar.symbolicName());
        try {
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

    Change promote(String symbolicName, Caller caller) throws InterruptedException {
        Decision decision = decisions.of(symbolicName);
        String name = Jar.shortName(symbolicName);
        Bundle canary = inventory
                .canary(decision)
                .orElseThrow(() -> new DeployException(
                        name + " has no canary to promote. Start one with `deploy JAR --only PATTERN`."));
        Jar jar = Jars.at(Bundles.fileOf(canary).orElseThrow());
        Change change = begin(caller, symbolicName, Action.PROMOTE, jar.label());
        return attempt(symbolicName, change, () -> {
            handOver(canary, decision.deploying(jar.hash()), !change.from().equals(jar.label()));
            return history.done(
                    change, "Promoted " + jar + " in place of " + change.from() + "." + probationNote(canary));
        });
    }

    /** @param because empty, or a sentence to add to the message */
    Change rollback(String symbolicName, Caller caller, String because) throws InterruptedException {
        Decision decision = decisions.of(symbolicName);
        String name = Jar.shortName(symbolicName);
        if (decision.canary() != null) {
            return endCanary(decision, caller, because);
        }
        if (decision.isEmpty()) {
            throw new DeployException(name + " has no deployed version to roll back. `history` shows what was done.");
        }
        Decision after = decision.rolledBack();
        Jar earlier = after.current()
                .map(jars::get)
                .or(() -> inventory.fallback(decision))
                .orElseThrow(() -> new DeployException(
                        name + " has no earlier version. `undeploy " + name + "` removes it altogether."));
        Change change = begin(caller, symbolicName, Action.ROLLBACK, earlier.label());
        String success = "Rolled " + name + " back from " + change.from() + " to " + earlier.label() + "." + because;
        return attempt(
                symbolicName,
                change,
                () -> run(new Target(earlier, Workspaces.ALL, after, false, success), change, caller));
    }

    Change undeploy(String symbolicName, Caller caller) throws InterruptedException {
        Decision decision = decisions.of(symbolicName);
        String name = Jar.shortName(symbolicName);
        if (decision.isEmpty() && services.admin().bindsOtherHosts(symbolicName)) {
            // A rollback to the distribution's version, or a deploy on another host, may still bind the hosts.
            Change change = begin(caller, symbolicName, Action.UNDEPLOY, "");
            String success = name + " has no deployed jar here. Each host now serves the version that it has.";
            return attempt(symbolicName, change, () -> history.done(change, success));
        }
        if (decision.isEmpty()) {
            throw new DeployException(
                    name + " was not deployed. To switch it off, use `disable " + name + "` or `features stop`.");
        }
        Decision none = Decision.none(symbolicName);
        Optional<Jar> fallback = inventory.fallback(decision);
        Change change = begin(
                caller, symbolicName, Action.UNDEPLOY, fallback.map(Jar::label).orElse(""));
        return attempt(symbolicName, change, () -> {
            if (fallback.isPresent()) {
                String success = "Undeployed " + name + ". The distribution's " + change.to() + " runs.";
                return run(new Target(fallback.get(), Workspaces.ALL, none, false, success), change, caller);
            }
            remove(none);
            return history.done(change, "Undeployed and uninstalled " + name + ".");
        });
    }

    private Change endCanary(Decision decision, Caller caller, String because) throws InterruptedException {
        String symbolicName = decision.symbolicName();
        Optional<Bundle> main = inventory.main(symbolicName);
        String to = main.map(Inventory::labelOf).orElse("");
        String from = inventory.canary(decision).map(Inventory::labelOf).orElse("");
        Change change = history.begin(caller.name(), Jar.shortName(symbolicName), Action.ROLLBACK, from, to);
        return attempt(symbolicName, change, () -> {
            if (main.isPresent()) {
                handOver(main.get(), decision.withCanary(null), false);
            } else {
                decisions.put(decision.withCanary(null));
            }
            return history.done(
                    change,
                    "Ended the canary of " + change.bundle() + ". " + to + " serves every workspace." + because);
        });
    }

    private Change run(Target target, Change change, Caller caller) throws InterruptedException {
        String symbolicName = target.jar().symbolicName();
        Strategy strategy = Strategy.choose(symbolicName, target.where(), inventory);
        List<Bundle> running = bundles.named(symbolicName);
        List<String> controllers = controllersOf(symbolicName);
        Bundle staged = bundles.stage(target.jar(), running);
        if (strategy == Strategy.RESTART) {
            return restart(running, staged, target, change, caller);
        }
        try {
            new Startup(services, bundles).start(staged, controllers, caller::tell);
            switch (strategy) {
                case INSTALL -> decisions.put(target.decision().asStandalone());
                case CANARY -> {
                    Strategy.requireSplittable(staged);
                    serve(staged, target.where(), target.decision(), target.probation());
                    discard(running.subList(1, running.size()));
                }
                default -> handOver(staged, target.decision(), target.probation());
            }
        } catch (RuntimeException e) {
            bundles.discard(staged);
            throw e;
        }
        return history.done(change, target.success() + probationNote(staged));
    }

    private Change restart(List<Bundle> running, Bundle staged, Target target, Change change, Caller caller)
            throws InterruptedException {
        List<String> others = Strategy.namesOf(bundles.wiring().dependants(running.get(0)));
        if (!others.isEmpty()) {
            caller.tell("Restarting " + String.join(", ", others) + ".");
        }
        caller.restarting(change.id());
        probations.end(staged.getSymbolicName());
        discard(running.subList(1, running.size()));
        return restart.replace(running.get(0), staged, true, change, target.decision(), target.success());
    }

    /** Makes a version that is up the only one. */
    private void handOver(Bundle chosen, Decision decision, boolean probation) throws InterruptedException {
        serve(chosen, Workspaces.ALL, decision, probation);
        for (Bundle other : bundles.named(decision.symbolicName())) {
            if (!other.equals(chosen)) {
                bundles.discard(other);
            }
        }
    }

    /** The decision is stored first: a version that has done work must be the one that runs after a crash. */
    private void serve(Bundle bundle, Workspaces where, Decision decision, boolean probation) {
        Decision before = decisions.of(decision.symbolicName());
        decisions.put(decision);
        try {
            if (probation) {
                probations.begin(bundle);
            } else {
                probations.end(decision.symbolicName());
            }
            services.admin().serve(bundle.getBundleId(), where);
        } catch (RuntimeException e) {
            probations.end(decision.symbolicName());
            decisions.put(before);
            throw e;
        }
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
        probations.end(none.symbolicName());
        discard(installed);
    }

    private void discard(List<Bundle> unwanted) throws InterruptedException {
        for (Bundle bundle : unwanted) {
            bundles.discard(bundle);
        }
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
                .map(jar -> decision.deploying(copyIn(jar.path()).hash()).asStandalone())
                .orElse(decision);
    }

    private Jar copyIn(Path file) {
        return jars.copyIn(file, services.settings().jarMegabytes());
    }

    private Change begin(Caller caller, String symbolicName, Action action, String to) {
        String from = inventory.main(symbolicName).map(Inventory::labelOf).orElse("");
        return history.begin(caller.name(), Jar.shortName(symbolicName), action, from, to);
    }

    private Change attempt(String symbolicName, Change change, Attempt attempt) throws InterruptedException {
        try {
            Change ended = attempt.make();
            return ended.outcome().equals(Change.DONE) ? tellOtherHosts(symbolicName, ended) : ended;
        } catch (DeployException e) {
            return history.failed(change, Messages.refusedUntouched(change, String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            history.failed(change, Messages.refused(change, Causes.of(e) + ". See the host's log."));
            throw e;
        }
    }

    /** The change has been made, so a failure here only adds to its message. */
    private Change tellOtherHosts(String symbolicName, Change done) {
        try {
            services.admin().requireOnAllHosts(symbolicName, !Action.UNDEPLOY.matches(done));
            return done;
        } catch (ApiException | DeployException e) {
            return history.done(
                    done,
                    done.message() + " The other hosts have not been told (" + Causes.of(e)
                            + "). Once that is put right, "
                            + (Action.UNDEPLOY.matches(done) ? "undeploy" : "deploy this version") + " again.");
        }
    }

    private List<String> controllersOf(String symbolicName) {
        return services.readiness().stream()
                .filter(version -> version.symbolicName().equals(symbolicName))
                .map(Readiness::controller)
                .distinct()
                .sorted()
                .toList();
    }

    private String probationNote(Bundle bundle) {
        return probations.endOf(bundle.getSymbolicName()).isPresent()
                ? " It is on probation for " + services.settings().probationSeconds() + " s."
                : "";
    }
}
