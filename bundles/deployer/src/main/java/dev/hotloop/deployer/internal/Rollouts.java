package dev.hotloop.deployer.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.deployer.DeployOptions;
import dev.hotloop.deployer.internal.Rollout.Phase;
import dev.hotloop.deployer.internal.TrialRollout.Earlier;
import dev.hotloop.deployer.internal.TrialRollout.Request;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Trial;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/**
 * The versions that are in their waves or compared on probation, at most one of each bundle. The runtime moves the
 * workspaces and gives the verdict. This stores what follows from it, and uninstalls what is no longer needed.
 *
 * <p>A version is stored only after its last wave, so a host that ends before that starts with the one before. Any thread
 * may read; changes are made on the deployer's.
 */
final class Rollouts {
    /** The caller hears of waves only in a rollout that takes longer than this. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final HostServices services;
    private final Bundles bundles;
    private final Decisions decisions;
    private final Inventory inventory;
    private final History history;
    private final Runnable reviewSoon;
    private final Map<String, TrialRollout> bySymbolicName = new ConcurrentHashMap<>();

    /** @param reviewSoon has {@link #review} called on the deployer's thread, without waiting */
    Rollouts(Inventory inventory, Runnable reviewSoon) {
        this.services = inventory.services();
        this.bundles = inventory.bundles();
        this.decisions = inventory.decisions();
        this.inventory = inventory;
        this.history = inventory.history();
        this.reviewSoon = reviewSoon;
    }

    Optional<TrialRollout> of(String symbolicName) {
        return Optional.ofNullable(bySymbolicName.get(symbolicName));
    }

    Optional<TrialRollout> inWaves(String symbolicName) {
        return of(symbolicName).filter(rollout -> rollout.request != null);
    }

    Collection<TrialRollout> all() {
        return List.copyOf(bySymbolicName.values());
    }

    /** A rollout whose waves are under way and not held. Other deploys wait for it. */
    Optional<TrialRollout> moving() {
        return all().stream().filter(TrialRollout::isMoving).findAny();
    }

    /** The jars that are needed although no stored decision may name them. */
    Stream<String> jars() {
        return all().stream()
                .flatMap(rollout -> Stream.concat(
                        rollout.earlier.stream().map(Earlier::jar),
                        Stream.ofNullable(rollout.request)
                                .flatMap(request -> request.decision().allJars())));
    }

    /**
     * Begins the waves of a version that is up, as soon as they are allowed. It is compared with the main version. If that
     * is still on probation, it may be bad itself, so the last version that passed one is kept for comparison too.
     *
     * @param mainJar the main version, as {@link Probation#earlier} names it
     */
    TrialRollout begin(Bundle bundle, String mainJar, Workspaces where, DeployOptions options, Request request) {
        String symbolicName = bundle.getSymbolicName();
        Bundle main = inventory.main(symbolicName).orElseThrow();
        List<Earlier> earlier = new ArrayList<>(List.of(new Earlier(mainJar, main)));
        of(symbolicName).ifPresent(before -> {
            end(before, Phase.DONE, before.progress().message());
            Earlier proven = before.earlier.get(before.earlier.size() - 1);
            if (!proven.bundle().equals(main)) {
                earlier.add(proven);
            }
        });
        TrialRollout rollout = start(bundle, earlier, where, options);
        rollout.request = request;
        bySymbolicName.put(symbolicName, rollout);
        if (request.tellsHosts() && rollout.trial.status().elsewhere() && takeOver(symbolicName)) {
            rollout.tookOver = true;
            rollout.takeOverBy = rollout.began.plusSeconds(services.settings().startSeconds());
        }
        return rollout;
    }

    /** Goes on with a stored probation. Its deletes were judged in its waves. */
    void resume(Bundle bundle, List<Earlier> earlier, Workspaces where) {
        TrialRollout rollout = start(bundle, earlier, where, new DeployOptions(true, true));
        rollout.probationEnds = rollout.began.plusSeconds(services.settings().probationSeconds());
        rollout.enter(Phase.PROBATION, "");
        rollout.trial.allow(1);
        bySymbolicName.put(bundle.getSymbolicName(), rollout);
    }

    /** Acts on whatever has changed. Returns whether a rollout has ended. */
    boolean review() throws InterruptedException {
        boolean ended = false;
        for (TrialRollout rollout : all()) {
            try {
                review(rollout);
            } catch (RuntimeException e) {
                // Such as a full disk. Whoever waits is told, and the stored decision holds.
                stop(rollout, Causes.of(e));
                throw e;
            }
            ended |= of(rollout.symbolicName()).isEmpty();
        }
        return ended;
    }

    /** Brings the main version back if the bundle is in its waves. */
    Optional<Change> abortWaves(String symbolicName, String why) throws InterruptedException {
        Optional<TrialRollout> rollout = inWaves(symbolicName);
        if (rollout.isPresent()) {
            rollBack(rollout.get(), 0, why);
        }
        return rollout.map(each -> each.outcome.join());
    }

    /**
     * Ends a bundle's comparison, before another change decides what serves. A stored probation is left as it is, and is
     * resumed if that change keeps it.
     */
    void suspend(String symbolicName) throws InterruptedException {
        of(symbolicName)
                .ifPresent(
                        rollout -> end(rollout, Phase.DONE, rollout.progress().message()));
        bundles.discard(bundles.spares(symbolicName));
    }

    /** For when the runtime or the deployer goes away. Nothing is stored but the history. */
    void stopAll(String why) throws InterruptedException {
        for (TrialRollout rollout : all()) {
            stop(rollout, why);
        }
    }

    /** For when the host stops. The next one puts the history right. */
    void close() {
        all().forEach(rollout -> rollout.trial.close());
    }

    private void stop(TrialRollout rollout, String why) throws InterruptedException {
        Request request = rollout.request;
        try {
            if (request != null) {
                Change failed = history.interrupted(
                        request.change(), Messages.refusedUntouched(request.change(), Causes.withoutStop(why) + "."));
                end(rollout, Phase.FAILED, failed.message());
                if (!Action.PROMOTE.matches(failed)) {
                    bundles.discard(rollout.bundle);
                }
                if (services.hasRuntime()) {
                    inventory.serveAsStored(rollout.symbolicName());
                }
                rollout.outcome.complete(failed);
            }
            suspend(rollout.symbolicName());
        } finally {
            rollout.outcome.completeExceptionally(new DeployException(why));
        }
    }

    /**
     * Asks for the bundle's work, so that a host that stands by can try a new version in real waves. What is wanted then is
     * the main version with the new one beside it, which only this host has.
     *
     * @return false if the main version here is not the wanted one, as when another host has tried the new one already
     */
    private boolean takeOver(String symbolicName) {
        try {
            return decisions.of(symbolicName).canary() == null
                    && services.admin().requireIfMainIsWanted(symbolicName);
        } catch (ApiException | DeployException unreachable) {
            return false;
        }
    }

    private TrialRollout start(Bundle bundle, List<Earlier> earlier, Workspaces where, DeployOptions options) {
        DeployerConfig settings = services.settings();
        Trial trial = services.admin()
                .startTrial(
                        new Trial.Options(
                                bundle.getBundleId(),
                                idsOf(earlier),
                                where,
                                options.atOnce(),
                                options.allowDeletes(),
                                settings.probationFailures(),
                                settings.probationPercent(),
                                Duration.ofSeconds(settings.hangSeconds())),
                        reviewSoon);
        return new TrialRollout(
                bundle, List.copyOf(earlier), trial, services.clock().instant(), reviewSoon);
    }

    private void review(TrialRollout rollout) throws InterruptedException {
        Trial.Status status = rollout.trial.status();
        Trial.Failure failure = status.failure();
        String abortReason = rollout.abortReason;
        Request request = rollout.request;
        Instant now = services.clock().instant();
        Instant probationEnds = rollout.probationEnds;
        boolean passed = status.passed() == status.sizes().size();
        if (rollout.bundle.getState() == Bundle.UNINSTALLED) {
            stop(rollout, "it was uninstalled");
        } else if (failure != null) {
            int index = idsOf(rollout.earlier).indexOf(failure.serving());
            Bundle earlier = rollout.earlier.get(index).bundle();
            List<String> missing = request == null ? webhooksLost(rollout.bundle, earlier) : List.of();
            if (missing.isEmpty()) {
                rollBack(rollout, index, failure.reason());
            } else {
                keep(rollout, earlier, failure.reason(), missing);
            }
        } else if (abortReason != null) {
            rollBack(rollout, 0, abortReason);
        } else if (request != null && passed) {
            pass(rollout, request, status);
        } else if (request != null) {
            if (rollout.takeOverBy == null || !status.elsewhere() || now.isAfter(rollout.takeOverBy)) {
                rollout.trial.allow(rollout.allowed());
            }
            report(rollout, request, status, now);
        } else if (status.settled() && probationEnds != null && now.isAfter(probationEnds)) {
            decisions.put(decisions.of(rollout.symbolicName()).with(null));
            suspend(rollout.symbolicName());
        }
    }

    /** What the server calls, and would no longer find after going from one version to the other. */
    private List<String> webhooksLost(Bundle from, Bundle to) {
        List<String> lost = new ArrayList<>(webhooksMissingIn(to));
        if (!lost.isEmpty()) {
            lost.removeAll(webhooksMissingIn(from));
        }
        return lost;
    }

    private List<String> webhooksMissingIn(Bundle bundle) {
        return Inventory.jarOf(bundle)
                .map(jar -> services.admin().webhooksMissingIn(jar.path()))
                .orElse(List.of());
    }

    /** Ends a failed probation with the version in place, since a rollback would fail every tenant's requests. */
    private void keep(TrialRollout rollout, Bundle earlier, String reason, List<String> missing)
            throws InterruptedException {
        String symbolicName = rollout.symbolicName();
        String name = Jar.shortName(symbolicName);
        String from = Inventory.labelOf(rollout.bundle);
        String to = Inventory.labelOf(earlier);
        rollout.trial.close();
        decisions.put(decisions.of(symbolicName).with(null));
        inventory.serveAsStored(symbolicName);
        String message =
                ("%s %s failed its probation: %s. It was not rolled back to %s, because %s. Deploy a corrected jar,"
                                + " or run `hotloop install` with the earlier one and then `rollback %1$s`.")
                        .formatted(name, from, Causes.withoutStop(reason), to, String.join("; ", missing));
        end(rollout, Phase.FAILED, message);
        suspend(symbolicName);
        history.failed(history.begin("probation", name, Action.ROLLBACK, from, to), message);
    }

    private void report(TrialRollout rollout, Request request, Trial.Status status, Instant now) {
        if (status.wave() > rollout.told && now.isAfter(rollout.began.plus(QUIET))) {
            rollout.told = status.wave();
            String text = "In " + waveOf(status) + ".";
            history.note(request.change(), text);
            if (status.sizes().size() > 1) {
                request.caller().tell(text);
            }
        }
    }

    private void pass(TrialRollout rollout, Request request, Trial.Status status) throws InterruptedException {
        int seconds = services.settings().probationSeconds();
        Instant now = services.clock().instant();
        boolean compared = seconds > 0 && request.staysBeside();
        List<String> earlier = rollout.earlier.stream().map(Earlier::jar).toList();
        decisions.put(request.decision()
                .with(seconds > 0 ? Probation.beginning(earlier, compared, now.toEpochMilli()) : null));
        rollout.request = null;
        Bundle main = request.decision().canary() == null
                ? rollout.bundle
                : rollout.earlier.get(0).bundle();
        List<Bundle> kept = new ArrayList<>(List.of(rollout.bundle, main));
        if (compared) {
            rollout.probationEnds = now.plusSeconds(seconds);
            rollout.earlier.stream()
                    .map(Earlier::bundle)
                    .filter(each -> !each.equals(main))
                    .forEach(each -> {
                        bundles.keepAsSpare(each);
                        kept.add(each);
                    });
        } else {
            rollout.trial.close();
        }
        bundles.discardAllBut(rollout.symbolicName(), kept);
        String waves = status.sizes().size() == 1
                ? ""
                : status.sizes().stream()
                        .map(String::valueOf)
                        .collect(joining(
                                ", then ", " It passed " + status.sizes().size() + " waves: ", " workspaces."));
        String message = request.success()
                + waves
                + (compared ? " It is on probation for " + seconds + " s." : "")
                + (request.tellsHosts() ? services.tellOtherHosts(rollout.symbolicName(), true) : "");
        Change done = history.done(request.change(), message);
        if (compared) {
            rollout.enter(Phase.PROBATION, message);
        } else {
            end(rollout, Phase.DONE, message);
        }
        rollout.outcome.complete(done);
    }

    /**
     * The version that comes back goes on with its own probation, if it had one.
     *
     * @param index of that version among the earlier ones
     * @param reason a clause
     */
    private void rollBack(TrialRollout rollout, int index, String reason) throws InterruptedException {
        String symbolicName = rollout.symbolicName();
        Earlier target = rollout.earlier.get(index);
        Request request = rollout.request;
        String name = Jar.shortName(symbolicName);
        String from = Inventory.labelOf(rollout.bundle);
        String to = Inventory.labelOf(target.bundle());
        Decision stored = decisions.of(symbolicName);
        rollout.trial.close();
        services.admin().serve(target.bundle().getBundleId(), Workspaces.ALL);
        Change change =
                request != null ? request.change() : history.begin("probation", name, Action.ROLLBACK, from, to);
        decisions.put(stored.backTo(
                rollout.earlier.stream().skip(index).map(Earlier::jar).toList(),
                services.clock().millis()));
        bundles.restoreSpare(target.bundle());
        bundles.discardAllBut(symbolicName, List.of(target.bundle()));
        boolean hostsKnowBetter = request != null && index == 0 && stored.canary() == null && !rollout.tookOver;
        String told = hostsKnowBetter ? "" : services.tellOtherHosts(symbolicName, true);
        String because = Causes.withoutStop(reason) + ".";
        Change ended;
        if (request != null) {
            ended = history.failed(
                    change,
                    "Rolled %s back from %s to %s in %s: %s%s"
                            .formatted(name, from, to, waveOf(rollout.trial.status()), because, told));
        } else {
            String what = stored.canary() == null
                    ? "Rolled %s back from %s to %s.".formatted(name, from, to)
                    : "Ended the canary of %s. %s serves every workspace.".formatted(name, to);
            history.revoke(name, from, because);
            ended = history.done(change, what + " It failed its probation: " + because + told);
        }
        end(rollout, Phase.FAILED, ended.message());
        rollout.outcome.complete(ended);
    }

    private void end(TrialRollout rollout, Phase phase, String message) {
        rollout.trial.close();
        bySymbolicName.remove(rollout.symbolicName());
        rollout.enter(phase, message);
    }

    private static List<Long> idsOf(List<Earlier> earlier) {
        return earlier.stream().map(each -> each.bundle().getBundleId()).toList();
    }

    /** Such as "wave 1 of 3, with 1 of 20 workspaces". */
    private static String waveOf(Trial.Status status) {
        List<Integer> sizes = status.sizes();
        return "wave %d of %d, with %d of %d workspaces"
                .formatted(status.wave(), sizes.size(), status.reached(), sizes.get(sizes.size() - 1));
    }
}
