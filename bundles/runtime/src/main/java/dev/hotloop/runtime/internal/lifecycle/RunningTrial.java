package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.admin.VersionInfo;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.dispatch.Comparison;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.Choice;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Waves;
import dev.hotloop.runtime.internal.support.Signal;
import dev.hotloop.runtime.internal.support.Threads;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Drives a {@link Trial} on a thread of its own. Each step gives the new version more workspaces by a hand-over, and ends
 * when their replay has been judged.
 *
 * <p>A step is a whole wave, unless a controller's new version has not succeeded on this host yet. That controller then
 * gets no more workspaces at a time than the first wave has.
 */
final class RunningTrial implements Trial {
    private static final long REVIEW = Duration.ofMillis(200).toNanos();
    /** After this long, a step no longer waits for a tenant that is slow, huge or cut off. */
    private static final long PATIENCE = Duration.ofSeconds(15).toNanos();

    /** One controller of the new version. */
    private record Subject(Slot slot, Comparison comparison) {}

    private final ControllerBundle bundle;
    private final Options options;
    private final DispatchContext context;
    private final Runnable onChange;
    private final Signal progress = new Signal();
    private final List<Subject> subjects = new ArrayList<>();
    /** A version that keeps state for each workspace can run an object only after a hand-over of its workspace. */
    private final boolean lendsWorkspaces;

    private final Map<String, List<String>> clustersByPath = new HashMap<>();
    private final Choice before;
    private final Waves waves;
    private final WebhookTrial webhooks;
    private final Thread thread;
    private volatile int allowed;
    private volatile boolean closed;
    private volatile Status status;

    // Used only on the thread.
    private int wave;
    private int passed;
    private int reached;
    private boolean stepping;
    private long stepBegan;
    private long successesBefore;
    /** When no wave was last due. */
    private long restedAt = System.nanoTime();

    /** @param onChange hears of each new status */
    RunningTrial(ControllerBundle bundle, Options options, DispatchContext context, Runnable onChange) {
        this.bundle = bundle;
        this.options = options;
        this.context = context;
        this.onChange = onChange;
        this.before = bundle.choice();
        List<Slot> slots = bundle.slots();
        this.lendsWorkspaces = slots.stream()
                .flatMap(slot -> slot.versions().stream())
                .map(version -> version.code.spec())
                .anyMatch(spec -> spec.handOver() != null || spec.takeOver() != null);
        for (Slot slot : slots) {
            if (slot.versionOf(options.bundleId()) != null) {
                slot.comparison = new Comparison(
                        options, slot.scheduler(), slot.history(), slot::versionOf, !lendsWorkspaces, progress::raise);
                subjects.add(new Subject(slot, slot.comparison));
            }
        }
        this.webhooks = new WebhookTrial(options);
        bundle.webhookTrial = webhooks;
        findWorkspaces();
        this.waves = Waves.over(
                clustersByPath.keySet().stream()
                        .filter(path -> subjects.stream()
                                .anyMatch(subject -> isUncached(subject, path)
                                        || !keysOf(subject, path).isEmpty()))
                        .toList(),
                options.atOnce());
        this.status = new Status(waves.sizes(), 0, 0, 0, isElsewhere(), false, null);
        if (before.canary() == Choice.NOBODY && before.main() != options.bundleId()) {
            // This moves no workspace, but other hosts can now be told of the version.
            bundle.choose(new Choice(before.main(), options.bundleId(), Workspaces.NONE));
        }
        this.thread = Threads.start("trial", this::run);
    }

    @Override
    public Status status() {
        return status;
    }

    @Override
    public void allow(int upToWave) {
        allowed = upToWave;
        progress.raise();
    }

    @Override
    public void close() {
        closed = true;
        progress.raise();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (!closed) {
                long seen = progress.count();
                Failure failure = review();
                if (failure != null) {
                    bundle.choose(Choice.only(failure.serving()));
                    publish(failure);
                    return;
                }
                boolean moved = (lendsWorkspaces && lendWorkspaces()) || advance();
                publish(null);
                if (!moved) {
                    progress.awaitAfter(seen, REVIEW);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            bundle.webhookTrial = null;
            for (Subject subject : subjects) {
                subject.slot.comparison = null;
                subject.slot.waves = Map.of();
            }
        }
    }

    private @Nullable Failure review() {
        subjects.forEach(
                subject -> subject.comparison.review(context.settings().get().reconcile()));
        return subjects.stream()
                .map(subject -> subject.comparison.failure())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(webhooks.failure());
    }

    private void publish(@Nullable Failure failure) {
        // While an outage hides whether the version works at all, the comparison goes on.
        boolean settled = passed == waves.sizes().size()
                && !any(Comparison::hasOpenCases)
                && !any(each -> !each.isReplayed() || (each.seesOutage() && each.successes() == 0));
        Status now = new Status(waves.sizes(), wave, passed, reached, isElsewhere(), settled, failure);
        Map<Long, VersionInfo.Wave> shown = passed == waves.sizes().size() || isResumed()
                ? Map.of()
                : Map.of(
                        options.bundleId(),
                        new VersionInfo.Wave(
                                wave,
                                waves.sizes().size(),
                                reached,
                                waves.paths().size()));
        subjects.forEach(subject -> subject.slot.waves = shown);
        if (!now.equals(status)) {
            status = now;
            onChange.run();
        }
    }

    private boolean isResumed() {
        return before.main() == options.bundleId()
                || (before.canary() == options.bundleId() && before.canaryIn().equals(options.where()));
    }

    private boolean isElsewhere() {
        return wave == 0
                && !waves.paths().isEmpty()
                && waves.paths().stream()
                        .allMatch(path -> subjects.stream()
                                .allMatch(subject -> subject.slot.route(path).equals(Assignment.OTHER_HOST)));
    }

    /** @return whether a step has ended or begun */
    private boolean advance() {
        if (stepping) {
            stepping = !stepHasPassed();
            if (!stepping && reached == waves.sizes().get(wave - 1)) {
                passed = wave;
            }
            return !stepping;
        }
        if (passed == waves.sizes().size() || passed >= allowed) {
            restedAt = System.nanoTime();
            return false;
        }
        if (System.nanoTime() - restedAt < PATIENCE && awaitsList()) {
            return false;
        }
        wave = passed + 1;
        step();
        return true;
    }

    /** Whether the host has gained a workspace that it has yet to list. A step would pass there without a single run. */
    private boolean awaitsList() {
        return waves.paths().stream()
                .anyMatch(path -> subjects.stream()
                        .anyMatch(subject ->
                                !(subject.slot.route(path) instanceof Route.Elsewhere) && isUncached(subject, path)));
    }

    private boolean stepHasPassed() {
        if (any(Comparison::hasOpenCases)) {
            return false;
        }
        boolean replayed = !any(each -> !each.isReplayed());
        boolean succeeded = successes() > successesBefore;
        if (System.nanoTime() - stepBegan < PATIENCE) {
            return replayed && (succeeded || !any(Comparison::seesOutage));
        }
        // Once the version has every workspace, waiting for the server protects nobody. Probation goes on judging.
        return replayed
                || succeeded
                || (reached == waves.paths().size()
                        && !context.lease().refusal().isEmpty());
    }

    private void step() {
        int from = reached;
        reached = stepEnd();
        boolean last = reached == waves.paths().size();
        Set<String> earlier = new HashSet<>(waves.paths().subList(0, from));
        Set<String> paths = Set.copyOf(waves.paths().subList(0, reached));
        // A canary's workspaces go with the first step, so that they never see the main version in between.
        Workspaces canaryIn = options.where().all() ? before.canaryIn() : Workspaces.NONE;
        findWorkspaces();
        List<Runnable> replays = new ArrayList<>();
        for (String path : clustersByPath.keySet()) {
            boolean added = canaryIn.test(path) ? from == 0 : (last || paths.contains(path)) && !earlier.contains(path);
            if (added) {
                subjects.forEach(subject -> await(subject, path, replays));
            }
        }
        stepping = true;
        successesBefore = successes();
        if (!last) {
            bundle.choose(new Choice(before.main(), options.bundleId(), canaryIn, paths, Choice.Loan.NONE));
        } else if (options.where().all()) {
            bundle.choose(Choice.only(options.bundleId()));
        } else {
            bundle.choose(new Choice(before.main(), options.bundleId(), options.where()));
        }
        replays.forEach(Runnable::run);
        stepBegan = System.nanoTime();
    }

    /** The hand-over replays only the workspaces that it moves. For the others this adds a replay. */
    private void await(Subject subject, String path, List<Runnable> replays) {
        List<Key> keys = keysOf(subject, path);
        subject.comparison.await(keys);
        if (subject.slot.route(path) instanceof Route.To to && to.version().bundleId() == options.bundleId()) {
            replays.add(() -> keys.forEach(key -> subject.slot.scheduler().enqueue(key, Wake.HANDED_OVER)));
        }
    }

    /** How many of the paths the new version has after the next step. */
    private int stepEnd() {
        int end = waves.sizes().get(wave - 1);
        for (Subject subject : subjects) {
            if (wave > 1 && subject.comparison.successes() == 0) {
                int left = waves.sizes().get(0);
                int next = reached;
                for (; next < end && left > 0; next++) {
                    String path = waves.paths().get(next);
                    if (subject.slot.route(path) instanceof Route.To
                            && !keysOf(subject, path).isEmpty()) {
                        left--;
                    }
                }
                end = next;
            }
        }
        return end;
    }

    /**
     * Hands the workspaces with objects that are due to an earlier version over to it, and back once it has run them.
     *
     * @return whether there were any
     */
    private boolean lendWorkspaces() throws InterruptedException {
        for (long earlier : options.earlier()) {
            Map<Subject, List<Key>> due =
                    subjects.stream().collect(Collectors.toMap(each -> each, each -> each.comparison.dueTo(earlier)));
            Set<String> paths = new HashSet<>();
            due.forEach((subject, keys) ->
                    keys.forEach(key -> paths.add(subject.slot.scheduler().lastPathOf(key.cluster()))));
            if (!paths.isEmpty()) {
                lend(new Choice.Loan(earlier, paths), due);
                return true;
            }
        }
        return false;
    }

    private void lend(Choice.Loan loan, Map<Subject, List<Key>> due) throws InterruptedException {
        bundle.choose(bundle.choice().with(loan));
        due.forEach((subject, keys) -> subject.comparison.dueTo(loan.to()).stream()
                .filter(keys::contains)
                .forEach(key -> subject.slot.scheduler().enqueue(key, Comparison.WAKE)));
        long deadline = System.nanoTime() + options.hang().toNanos();
        while (!closed && System.nanoTime() - deadline < 0) {
            long seen = progress.count();
            due.replaceAll((subject, keys) -> subject.comparison.dueTo(loan.to()).stream()
                    .filter(keys::contains)
                    .toList());
            if (due.values().stream().allMatch(List::isEmpty)) {
                break;
            }
            progress.awaitAfter(seen, REVIEW);
        }
        due.forEach((subject, keys) -> keys.forEach(subject.comparison::excuse));
        bundle.choose(bundle.choice().with(Choice.Loan.NONE));
    }

    private void findWorkspaces() {
        clustersByPath.clear();
        for (Workspace workspace : context.cluster().workspaces()) {
            if (options.where().test(workspace.path())) {
                clustersByPath
                        .computeIfAbsent(workspace.path(), path -> new ArrayList<>())
                        .add(workspace.cluster());
            }
        }
    }

    /** Whether a sharded host cannot tell which objects a workspace has, although it may come to serve them. */
    private boolean isUncached(Subject subject, String path) {
        ControllerVersion<?> version = subject.slot.versionOf(options.bundleId());
        return version != null
                && context.settings().get().workspaces().test(path)
                && clustersByPath.getOrDefault(path, List.of()).stream()
                        .anyMatch(id -> context.cluster().isUncached(version.source(), id));
    }

    private List<Key> keysOf(Subject subject, String path) {
        ControllerVersion<?> version = subject.slot.versionOf(options.bundleId());
        return version == null
                ? List.of()
                : clustersByPath.getOrDefault(path, List.of()).stream()
                        .flatMap(id ->
                                context.cluster().find(version.source(), Request.inCluster(id, Request.ALL)).stream())
                        .toList();
    }

    private long successes() {
        return subjects.stream()
                .mapToLong(subject -> subject.comparison.successes())
                .sum();
    }

    private boolean any(Predicate<Comparison> test) {
        return subjects.stream().map(Subject::comparison).anyMatch(test);
    }
}
