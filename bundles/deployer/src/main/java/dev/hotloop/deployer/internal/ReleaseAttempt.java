package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployOptions;
import dev.hotloop.deployer.internal.Release.Artifact;
import dev.hotloop.deployer.internal.Release.Phase;
import dev.hotloop.deployer.internal.Release.State;
import dev.hotloop.deployer.internal.Release.Status;
import dev.hotloop.deployer.internal.source.SourceException;
import dev.hotloop.runtime.Workspaces;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This host's part in one attempt at a Release. Each {@link #step} compares what the status asks for with what runs, so a
 * host that starts or restarts at any point joins in. For one thread.
 */
final class ReleaseAttempt implements AutoCloseable {
    /** A host that ends in a jar's waves this often takes the jar to be the cause. */
    private static final int MOST_INTERRUPTIONS = 3;

    /** What the host has to say in its entry of the status. */
    record Report(State state, int wave, int waves, String message) {
        Report(State state, String message) {
            this(state, 0, 0, message);
        }
    }

    private final ReleaseTools tools;
    private final Inventory inventory;
    private final Map<Artifact, ReleaseJar> jars = new HashMap<>();
    private final Retry retry = new Retry();
    private Release release;
    private @Nullable Jar target;
    private @Nullable Rollout rollout;
    private Rollout.@Nullable Progress reported;
    private String failure = "";
    private boolean told;
    private boolean reverted;

    ReleaseAttempt(ReleaseTools tools, Release release) {
        this.tools = tools;
        this.inventory = tools.inventory();
        this.release = release;
    }

    /** As it was at the last step. */
    Release release() {
        return release;
    }

    /** Null until it has been fetched. */
    @Nullable
    Jar target() {
        return target;
    }

    /** Whether the rollout has moved since the last step. Asks no server. */
    boolean hasNews() {
        return rollout != null && !rollout.progress().equals(reported);
    }

    boolean isInWaves() {
        return reported != null && reported.phase() == Rollout.Phase.WAVES;
    }

    /** @param allowedWave the last that may begin */
    Report step(Release latest, List<Release> all, int allowedWave) throws InterruptedException {
        release = latest;
        reported = null;
        Status status = latest.status();
        Optional<Release> rival = ReleaseRules.rival(latest, bundle(), all);
        if (rival.isPresent()) {
            if (status.phase() == Phase.Rolling) {
                revert("another Release has the bundle");
            }
            rollout = null;
            return new Report(
                    State.Conflict,
                    "The Release " + rival.get().name() + " has " + bundle()
                            + " already. Change that one, or delete it.");
        }
        if (status.phase() == Phase.Failed) {
            return stop();
        }
        // A joining host first gets what the others have, which is what it is compared with and rolled back to.
        // Only a canary cannot do without it: the new jar may be the remedy for an address that is gone.
        boolean canary = !status.canary().isEmpty();
        Optional<Report> behind = rollout != null || (status.phase().serves() && !canary)
                ? Optional.empty()
                : catchUp().filter(report -> canary || report.message().isEmpty());
        Optional<Report> lacking = obtain(status.target(), status.phase() != Phase.Pending);
        target = lacking.isPresent() ? null : jar(status.target());
        Jar jar = target;
        if (jar == null || behind.isPresent()) {
            return lacking.or(() -> behind).orElseThrow();
        }
        if (!bundle().equals(jar.symbolicName())) {
            return new Report(
                    State.Failed,
                    "The jar is of " + jar.symbolicName() + ", and this Release is of " + bundle()
                            + ". Give each bundle a Release of its own.");
        }
        if (status.phase() == Phase.Pending) {
            // A rival shows only once the bundle is in the status.
            return new Report(status.bundle().isEmpty() ? State.Fetching : State.Fetched, "");
        }
        return roll(jar, status.phase().serves() ? Integer.MAX_VALUE : allowedWave);
    }

    /**
     * The Release was deleted, names another jar now, or begins again. Waves that were under way are taken back.
     *
     * @param successor the status of the next attempt, if there is one
     */
    void supersede(@Nullable Status successor) throws InterruptedException {
        Status status = release.status();
        if (status.phase() == Phase.Rolling
                && (successor == null || !status.target().equals(successor.current()))) {
            revert(
                    successor == null
                            ? "its Release was deleted"
                            : successor.restarts() > 0 ? "a host ended in the waves" : "its Release was changed");
        }
    }

    /** Makes what this host runs of the bundle the wanted version of all. */
    void makeWanted() {
        tools.services().admin().requireOnAllHosts(bundle(), true);
        told = true;
    }

    @Override
    public void close() {
        jars.values().forEach(ReleaseJar::close);
    }

    private String bundle() {
        Jar jar = target;
        return release.status().bundle().isEmpty() && jar != null
                ? jar.symbolicName()
                : release.status().bundle();
    }

    private Report roll(Jar jar, int allowedWave) throws InterruptedException {
        Status status = release.status();
        boolean runsOnOtherHosts = status.phase() == Phase.Released || status.phase() == Phase.Canary;
        Rollout running = rollout;
        if (running != null && running.progress().phase() != Rollout.Phase.WAVES && !runs(jar, status.where())) {
            // It was rolled back or interrupted, or someone has deployed another jar. The history tells which.
            failure = running.progress().phase() == Rollout.Phase.FAILED
                    ? running.progress().message()
                    : "";
            retry.failed();
            running = null;
            rollout = null;
        }
        if (running == null && runs(jar, status.where())) {
            running = rolloutUnderWay().orElse(null);
        } else if (running == null) {
            Optional<String> verdict = runsOnOtherHosts ? Optional.empty() : verdict();
            if (verdict.isPresent() || !retry.isDue()) {
                return new Report(
                        verdict.isPresent() || runsOnOtherHosts ? State.Failed : State.Fetched,
                        failure.isEmpty() ? verdict.orElse("") : failure);
            }
            running =
                    start(jar, status.where(), release.caller(), status.phase().serves(), allowedWave);
            told = false;
        }
        rollout = running;
        if (running == null) {
            keepWanted();
            return new Report(State.Done, "");
        }
        running.allow(allowedWave);
        Rollout.Progress progress = running.progress();
        reported = progress;
        State state = switch (progress.phase()) {
            case WAVES -> State.Rolling;
            case PROBATION -> State.Probation;
            case DONE -> State.Done;
            case FAILED -> State.Fetched;
        };
        if (state.serves()) {
            keepWanted();
        } else if (progress.phase() == Rollout.Phase.FAILED) {
            tools.wake().run();
        }
        return new Report(state, progress.passed(), progress.waves(), "");
    }

    /** Why this attempt is not to be tried again here, by the history, which outlasts a restart. */
    private Optional<String> verdict() {
        List<Change> failed = ownChanges().stream()
                .filter(change -> change.outcome().equals(Change.FAILED))
                .toList();
        return failed.stream()
                .filter(change -> !change.interrupted() || failed.size() >= MOST_INTERRUPTIONS)
                .map(Change::message)
                .reduce((older, newer) -> newer);
    }

    /** Puts it right if another jar has been made the wanted one since the waves ended. */
    private void keepWanted() {
        if (release.status().phase().serves() && !(told && hasWantedVersion())) {
            makeWanted();
        }
    }

    private Report stop() throws InterruptedException {
        Optional<String> own = release.status().hosts().stream()
                .filter(host ->
                        host.lease().equals(tools.services().admin().releases().self()))
                .filter(host -> host.state() == State.Failed)
                .map(Release.Host::message)
                .findAny();
        if (!reverted && !bundle().isEmpty()) {
            revert("its Release failed on another host");
            reverted = true;
            told = false;
        }
        Optional<Report> behind = catchUp();
        Artifact current = release.status().current();
        boolean hasCurrent = current == null ? !ownChanges().isEmpty() : isMain(current.sha256());
        if (!told && behind.isEmpty() && hasCurrent && wantedTheTarget()) {
            makeWanted();
        }
        return own.map(message -> new Report(State.Failed, message))
                .orElse(new Report(State.Stopped, behind.map(Report::message).orElse("")));
    }

    /** A canary leaves the wanted main version as it is, so that does not show whether it was wanted. */
    private boolean wantedTheTarget() {
        return !release.status().canary().isEmpty() || isWanted(release.status().target());
    }

    /** Takes back what this attempt has changed here, and returns when that is done. */
    private void revert(String why) throws InterruptedException {
        String bundle = bundle();
        Rollout running = rollout;
        rollout = null;
        if (running != null) {
            running.abort(why);
        }
        String sha256 = release.status().target().sha256();
        tools.executor().call(() -> {
            Decision decision = inventory.decisions().of(bundle);
            Decision.Canary canary = decision.canary();
            boolean deployed = release.status().canary().isEmpty()
                    ? canary == null && isMain(sha256)
                    : canary != null && canary.jar().equals(sha256);
            if (deployed
                    && ownChanges().stream()
                            .anyMatch(change -> change.outcome().equals(Change.DONE)
                                    && !change.from().equals(change.to()))) {
                boolean wasNew = canary == null
                        && decision.jars().size() == 1
                        && inventory.fallback(decision).isEmpty();
                return wasNew
                        ? tools.operations().undeploy(bundle, this::restorer)
                        : tools.operations().rollback(bundle, this::restorer, " That is because " + why + ".");
            }
            return decision;
        });
    }

    /** Empty once the host runs what the others do outside this attempt. */
    private Optional<Report> catchUp() throws InterruptedException {
        Status status = release.status();
        Artifact previous = status.previous();
        // The current jar may have failed its probation after this attempt began.
        Artifact base = previous != null && isWanted(previous) ? previous : status.current();
        boolean ahead = status.phase() != Phase.Pending
                && status.phase() != Phase.Failed
                && isMain(status.target().sha256());
        boolean hasWanted = hasWantedVersion() && !(status.phase() == Phase.Failed && isWanted(status.target()));
        if (base == null || ahead || hasWanted || isMain(base.sha256())) {
            return Optional.empty();
        }
        Optional<Report> lacking = obtain(base, true);
        Jar jar = lacking.isPresent() ? null : jar(base);
        if (jar != null
                && retry.isDue()
                && rolloutUnderWay().filter(ReleaseAttempt::inWaves).isEmpty()) {
            Rollout.Progress progress = start(jar, Workspaces.ALL, restorer(), true, Integer.MAX_VALUE)
                    .progress();
            failure = progress.phase() == Rollout.Phase.FAILED ? progress.message() : "";
            retry.failed();
            tools.wake().run();
        }
        return lacking.or(() -> Optional.of(new Report(State.Fetching, failure)));
    }

    /** Empty once the jar is in the home. */
    private Optional<Report> obtain(Artifact artifact, boolean checked) throws InterruptedException {
        try {
            Optional<String> refusal = tools.refusal(artifact.source());
            if (refusal.isPresent()) {
                return Optional.of(new Report(State.SourceNotAllowed, refusal.get()));
            }
        } catch (SourceException e) {
            return Optional.of(new Report(State.Failed, String.valueOf(e.getMessage())));
        }
        ReleaseJar jar = jars.computeIfAbsent(artifact, absent -> new ReleaseJar(tools, artifact));
        if (jar.get(checked).isPresent()) {
            return Optional.empty();
        }
        State failed = jar.isWrong() && !checked ? State.Failed : State.FetchFailed;
        return Optional.of(new Report(jar.failure().isEmpty() ? State.Fetching : failed, jar.failure()));
    }

    private @Nullable Jar jar(Artifact artifact) throws InterruptedException {
        ReleaseJar jar = jars.get(artifact);
        return jar == null ? null : jar.get(true).orElse(null);
    }

    /** @param runsOnOtherHosts whether the other hosts run the jar already, so that it needs no waves here */
    private Rollout start(Jar jar, Workspaces where, String caller, boolean runsOnOtherHosts, int allowedWave)
            throws InterruptedException {
        Release.Spec spec = release.spec();
        return tools.executor()
                .call(() -> tools.operations()
                        .start(
                                jar,
                                where,
                                new DeployOptions(
                                        runsOnOtherHosts || spec.atOnce(), runsOnOtherHosts || spec.allowDeletes()),
                                allowedWave,
                                runsOnOtherHosts,
                                () -> caller));
    }

    private Optional<Rollout> rolloutUnderWay() throws InterruptedException {
        return tools.executor().call(() -> tools.operations().rollout(bundle()));
    }

    private boolean runs(Jar jar, Workspaces where) {
        Decision decision = inventory.decisions().of(jar.symbolicName());
        return where.all()
                ? decision.canary() == null && isMain(jar.hash())
                : new Decision.Canary(jar.hash(), where.patterns()).equals(decision.canary())
                        && inventory.canary(decision).isPresent();
    }

    private boolean isMain(String sha256) {
        return inventory.mainFrom(bundle(), sha256).isPresent();
    }

    private boolean hasWantedVersion() {
        Optional<String> wanted = tools.services().admin().wantedVersion(bundle());
        return wanted.isPresent() && wanted.equals(inventory.main(bundle()).map(Inventory::labelOf));
    }

    private boolean isWanted(Artifact artifact) {
        return tools.services()
                .admin()
                .wantedVersion(bundle())
                .filter(version -> artifact.sha256().startsWith(version.substring(version.lastIndexOf('+') + 1)))
                .isPresent();
    }

    private List<Change> ownChanges() {
        return inventory.history().all().stream()
                .filter(change -> change.who().equals(release.caller()))
                .toList();
    }

    /** The name in the history for going back to the current jar, whose failure is not this attempt's. */
    private String restorer() {
        return "release/" + release.name();
    }

    private static boolean inWaves(Rollout rollout) {
        return rollout.progress().phase() == Rollout.Phase.WAVES;
    }
}
