package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.support.Failures;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread of a plan. It takes a whole workspace at a time, since by default a workspace has one reconcile at a time. */
final class PlanWorker implements Runnable {
    /** The live version goes on working, so an object can change between the two versions' runs. */
    private static final int ATTEMPTS = 3;

    private static final Duration SLOW = Duration.ofSeconds(1);

    /**
     * One controller's objects in one workspace.
     *
     * @param running the planned copy of the controller that runs there now, if there is one
     * @param planned counts the objects that the controller has been given
     */
    record Batch(
            ControllerVersion<?> version,
            @Nullable ControllerVersion<?> running,
            String workspace,
            List<Key> keys,
            AtomicInteger planned) {}

    private record Step(Findings.Subject subject, long began) {}

    private final DispatchContext context;
    private final Queue<Batch> batches;
    private final Findings findings;
    private final AtomicInteger done;
    private final AtomicInteger slowFailures = new AtomicInteger();
    private volatile @Nullable Step step;

    PlanWorker(DispatchContext context, Queue<Batch> batches, Findings findings, AtomicInteger done) {
        this.context = context;
        this.batches = batches;
        this.findings = findings;
        this.done = done;
    }

    /** The object that it has been busy with for longer than that, if any. */
    Findings.@Nullable Subject overdue(Duration limit) {
        Step now = step;
        return now != null && System.nanoTime() - now.began > limit.toNanos() ? now.subject : null;
    }

    /** How many reconciles have taken long to fail, as they do while they wait for a server. */
    int slowFailures() {
        return slowFailures.get();
    }

    @Override
    public void run() {
        for (Batch batch = batches.poll(); batch != null; batch = batches.poll()) {
            Set<UUID> told = new HashSet<>();
            for (Key key : batch.keys) {
                if (findings.isClosed()) {
                    return;
                }
                Findings.Subject subject = new Findings.Subject(batch.version, batch.workspace, key);
                long began = System.nanoTime();
                step = new Step(subject, began);
                try {
                    if (batch.version.spec().scope().test(batch.workspace)) {
                        batch.planned.incrementAndGet();
                        ObjectPlan found = compare(batch, key);
                        findings.add(subject, found, told);
                        if (found.failure() != null && System.nanoTime() - began > SLOW.toNanos()) {
                            slowFailures.incrementAndGet();
                        }
                    }
                } catch (Throwable failure) {
                    findings.failed(subject, Failures.describe(failure), List.of());
                }
                done.incrementAndGet();
            }
        }
        step = null;
    }

    private ObjectPlan compare(Batch batch, Key key) {
        ControllerVersion<?> running = batch.running;
        boolean served = running != null && running.spec().scope().test(batch.workspace);
        Stored object = context.cluster().read(batch.version.source(), key);
        for (int attempt = 1; object != null; attempt++) {
            Stored before = running == null || !served
                    ? null
                    : running.source().equals(batch.version.source())
                            ? object
                            : context.cluster().read(running.source(), key);
            ObjectPlan found = ObjectPlan.of(
                    runs(batch.version, batch.workspace, object),
                    running == null || before == null ? null : runs(running, batch.workspace, before));
            if (found.isEmpty() || attempt == ATTEMPTS) {
                return found;
            }
            Stored now = context.cluster().read(batch.version.source(), key);
            if (now != null && now.stamp() == object.stamp() && !found.outdated()) {
                return found;
            }
            object = now;
        }
        return ObjectPlan.NOTHING;
    }

    private Supplier<PlannedRun> runs(ControllerVersion<?> version, String workspace, Stored object) {
        return () -> new PlannedRun(context, version, workspace, object);
    }
}
