package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.plan.PlanWorker.Batch;
import dev.hotloop.runtime.internal.topology.Source;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One plan, from holding the caches that it needs to letting them go. A refusal is an {@link IllegalArgumentException}. */
public final class Planning {
    private static final long TICK_MILLIS = 100;
    /** A bundle may register controllers at any time, so one that lacks some of the running ones is given this long. */
    private static final Duration LATE_CONTROLLERS = Duration.ofSeconds(2);
    /** A plan calls nothing outside, so it need not wait as long as a live reconcile may take. */
    private static final Duration LONGEST_RECONCILE = Duration.ofSeconds(30);
    /** Half of the processors are left to the live controllers. */
    private static final int THREADS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    /** The plan has failed by then, and at that pace would take hours to end. */
    private static final int MOST_SLOW_FAILURES = 5;

    private static final int EXAMPLES = 3;

    /** A planned copy of a running version, and where that version serves. */
    public record Baseline(PlannedCopy copy, Workspaces where) {}

    /**
     * The host around the plan.
     *
     * @param waitsFor what keeps some kinds from being served anywhere, or empty
     * @param controllers the names of the bundle's running controllers
     * @param watched the kinds that those watch
     */
    public record Live(
            DispatchContext context,
            Function<Collection<Source>, String> waitsFor,
            Set<String> controllers,
            Set<Source> watched) {}

    private final Live live;
    private final DispatchContext context;
    private final PlannedCopy copy;
    private final Workspaces where;
    private final Findings findings;
    private final List<Baseline> baselines = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final AtomicInteger done = new AtomicInteger();
    private int total;

    public Planning(Live live, PlannedCopy copy, Workspaces where, Plan.Listener listener) {
        this.live = live;
        this.context = live.context;
        this.copy = copy;
        this.where = where;
        this.findings = new Findings(listener);
    }

    /** @param patience how long to wait for kinds that are not cached yet */
    public Plan run(List<Baseline> running, Duration patience) throws InterruptedException {
        List<Registration> watches = new ArrayList<>();
        try {
            await(
                    LATE_CONTROLLERS,
                    () -> !copy.controllers().isEmpty() && dropped().isEmpty());
            refuseIf(copy.refusal());
            List<ControllerVersion<?>> versions = copy.controllers();
            if (!dropped().isEmpty()) {
                notes.add("These controllers would no longer run: " + String.join(", ", dropped()) + ".");
            }
            running.stream().filter(each -> each.copy.refusal().isEmpty()).forEach(baselines::add);
            if (baselines.isEmpty() ? !live.controllers.isEmpty() : baselines.size() < running.size()) {
                notes.add("The running version is not plannable, so what it would do anyway is not left out.");
            }
            Set<Source> sources = versions.stream()
                    .flatMap(version -> version.sources().stream())
                    .collect(Collectors.toSet());
            Stream.concat(
                            sources.stream(),
                            baselines.stream()
                                    .flatMap(each -> each.copy.controllers().stream())
                                    .flatMap(version -> version.sources().stream()))
                    .distinct()
                    .forEach(source -> watches.add(context.cluster().watchEverywhere(source)));
            await(patience, () -> live.waitsFor.apply(sources).isEmpty() && isListed(sources));
            refuseIf(live.waitsFor.apply(sources));
            return plan(versions);
        } finally {
            findings.close();
            watches.forEach(Registration::close);
        }
    }

    private Plan plan(List<ControllerVersion<?>> versions) throws InterruptedException {
        Map<String, List<Batch>> work = batches(versions);
        total = work.values().stream()
                .flatMap(List::stream)
                .mapToInt(batch -> batch.keys().size())
                .sum();
        for (ControllerVersion<?> version : versions) {
            if (!finish(version, work.getOrDefault(version.spec().name(), List.of()))) {
                notes.add("The plan stopped after " + done + " of " + total
                        + " reconciles, since they hang or fail slowly.");
                break;
            }
        }
        // Two controllers of one kind are given the same objects.
        Map<String, Map<Source, Integer>> counts = new HashMap<>();
        work.values().stream()
                .flatMap(List::stream)
                .filter(batch -> batch.planned().get() > 0)
                .forEach(batch -> counts.computeIfAbsent(batch.workspace(), path -> new HashMap<>())
                        .merge(batch.version().source(), batch.planned().get(), Math::max));
        int objects = counts.values().stream()
                .flatMap(byKind -> byKind.values().stream())
                .reduce(0, Integer::sum);
        notes.addAll(findings.notes());
        return new Plan(objects, counts.size(), findings.leftOut(), List.copyOf(notes));
    }

    private Map<String, List<Batch>> batches(List<ControllerVersion<?>> versions) {
        List<Workspace> chosen = workspaces();
        if (chosen.isEmpty() && !where.all()) {
            refuseIf("no workspace that this host serves matches " + where + ". `workspaces` lists them.");
        }
        Map<String, List<Batch>> work = new HashMap<>();
        Set<String> unlisted = new TreeSet<>();
        for (ControllerVersion<?> version : versions) {
            for (Workspace workspace : chosen) {
                if (!workspace.endpoints().containsKey(version.source().export())) {
                    continue;
                }
                if (context.cluster().pending(version.sources(), workspace.cluster()) != null) {
                    unlisted.add(workspace.path());
                    continue;
                }
                List<Key> keys = new ArrayList<>(
                        context.cluster().find(version.source(), Request.inCluster(workspace.cluster(), Request.ALL)));
                keys.sort(Comparator.comparing(Key::namespace).thenComparing(Key::name));
                work.computeIfAbsent(version.spec().name(), same -> new ArrayList<>())
                        .add(new Batch(
                                version,
                                runningIn(workspace.path(), version),
                                workspace.path(),
                                keys,
                                new AtomicInteger()));
            }
        }
        if (!unlisted.isEmpty()) {
            String which = unlisted.stream().limit(EXAMPLES).collect(Collectors.joining(", "))
                    + (unlisted.size() > EXAMPLES ? " and " + (unlisted.size() - EXAMPLES) + " more" : "");
            String problem = "objects that it watches are not cached in " + which + ". `status` and `watches` say why.";
            refuseIf(work.isEmpty() ? problem : "");
            notes.add("Some workspaces were not planned: " + problem);
        }
        return work;
    }

    /** @return false if the plan must stop */
    private boolean finish(ControllerVersion<?> version, List<Batch> batches) throws InterruptedException {
        Duration setting = context.settings().get().reconcile();
        Duration limit = setting.compareTo(LONGEST_RECONCILE) < 0 ? setting : LONGEST_RECONCILE;
        Queue<Batch> queue = new ConcurrentLinkedQueue<>(batches);
        Map<Thread, PlanWorker> workers = new LinkedHashMap<>();
        try {
            while (workers.size() < Math.min(THREADS, version.spec().mostWorkers())) {
                PlanWorker worker = new PlanWorker(context, queue, findings, done);
                workers.put(version.startThread("plan", worker), worker);
            }
            for (Thread thread : workers.keySet()) {
                for (thread.join(TICK_MILLIS); thread.isAlive(); thread.join(TICK_MILLIS)) {
                    findings.progress(done.get(), total);
                    for (PlanWorker worker : workers.values()) {
                        Findings.Subject hung = worker.overdue(limit);
                        if (hung != null) {
                            findings.failed(hung, "The reconcile took over " + limit.toSeconds() + " s.", List.of());
                        }
                        if (hung != null || worker.slowFailures() >= MOST_SLOW_FAILURES) {
                            findings.close();
                            return false;
                        }
                    }
                }
            }
            refuseIf(copy.controller(version.spec().name()) == null ? "it was stopped meanwhile. Try again." : "");
            return true;
        } catch (RuntimeException | InterruptedException e) {
            findings.close();
            throw e;
        } finally {
            workers.keySet().forEach(Thread::interrupt);
        }
    }

    private @Nullable ControllerVersion<?> runningIn(String workspace, ControllerVersion<?> version) {
        return baselines.stream()
                .filter(baseline -> baseline.where.test(workspace))
                .findFirst()
                .map(baseline -> baseline.copy.controller(version.spec().name()))
                .orElse(null);
    }

    private List<Workspace> workspaces() {
        Workspaces served = context.settings().get().workspaces();
        return context.cluster().workspaces().stream()
                .filter(workspace -> served.test(workspace.path()) && where.test(workspace.path()))
                .sorted(Comparator.comparing(Workspace::path))
                .toList();
    }

    /** A workspace that holds up the running version too is not waited for. */
    private boolean isListed(Set<Source> sources) {
        return workspaces().stream()
                .allMatch(workspace -> context.cluster().pending(sources, workspace.cluster()) == null
                        || (context.cluster().pending(live.watched, workspace.cluster()) != null
                                && sources.stream()
                                        .noneMatch(
                                                source -> context.cluster().isUncached(source, workspace.cluster()))));
    }

    private List<String> dropped() {
        return live.controllers.stream()
                .filter(name -> copy.controller(name) == null)
                .sorted()
                .toList();
    }

    private void await(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            findings.progress(0, 0);
            Thread.sleep(TICK_MILLIS);
        }
    }

    private static void refuseIf(String reason) {
        if (!reason.isEmpty()) {
            throw new IllegalArgumentException(reason);
        }
    }
}
