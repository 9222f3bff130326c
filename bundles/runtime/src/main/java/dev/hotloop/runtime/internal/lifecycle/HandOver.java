package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.routing.Transition;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a slot from one assignment to the next: pause the workspaces that change hands, drain them, let the old version
 * release them, switch, and replay them to the new version. Other workspaces never pause.
 */
record HandOver(Slot slot, Transition change) {
    private static final Logger LOG = LoggerFactory.getLogger(HandOver.class);
    /** {@code onHandOver} gets at least this long, even if the drain has used up all the time. */
    private static final long LEAST_RELEASE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /**
     * Moves a bundle's controllers together, so that it never serves a workspace with two versions at once.
     *
     * @param committed runs as soon as the new assignments hold
     */
    static void run(List<HandOver> all, DispatchContext context, Runnable committed) {
        long deadline = System.nanoTime() + context.settings().get().drain().toNanos();
        List<Thread> tasks = new ArrayList<>();
        all.forEach(handOver -> tasks.addAll(handOver.pause()));
        all.forEach(handOver -> handOver.slot.scheduler().invocations().drain(deadline));
        join(tasks, deadline);
        long releaseBy = System.nanoTime() + Math.max(LEAST_RELEASE_NANOS, deadline - System.nanoTime());
        all.forEach(handOver -> handOver.release(releaseBy));
        all.forEach(handOver -> handOver.slot.scheduler().commit());
        committed.run();
        all.forEach(handOver -> handOver.resume(context));
    }

    /** @return the threads of the tasks that have been told to end */
    private List<Thread> pause() {
        slot.scheduler().pause(change.to());
        return slot.versions().stream()
                .filter(version -> !change.to().isActive(version.id()))
                .flatMap(version -> version.tasks.stop().stream())
                .toList();
    }

    private void release(long deadline) {
        for (RunningVersion version : slot.versions()) {
            Consumer<Predicate<String>> handOver = version.code.spec().handOver();
            if (handOver != null && change.mayLose(version.id())) {
                Thread thread = call(version, "onHandOver", handOver, change::loses);
                join(List.of(thread), deadline);
                if (thread.isAlive()) {
                    version.callbackProblems.put(
                            "onHandOver",
                            "Its onHandOver did not return in time, and the hand-over went on without it.");
                }
                thread.interrupt();
            }
        }
    }

    private void resume(DispatchContext context) {
        for (RunningVersion version : slot.versions()) {
            ControllerVersion<?> code = version.code;
            if (change.promotes(code.id())) {
                context.observers()
                        .tell(observer ->
                                observer.swapped(slot.name(), code.origin().version()));
            }
            if (change.mayGain(code.id())) {
                version.tasks.start();
                Consumer<Predicate<String>> takeOver = code.spec().takeOver();
                if (takeOver != null) {
                    call(version, "onTakeOver", takeOver, change::gains);
                }
            }
            if (change.mayGain(code.id())
                    || !change.from().share().equals(change.to().share())) {
                replay(code, context.cluster());
            }
        }
    }

    private void replay(ControllerVersion<?> version, ClusterView cluster) {
        for (Workspace workspace : cluster.workspaces()) {
            // Keys whose scope has not answered are held, and then run or dropped.
            boolean gained = change.to().mayRouteTo(version.id(), workspace.path())
                    && !change.from().routesTo(version.id(), workspace.path());
            // Keys were dropped while the workspace was not this host's. Where it is disabled, they now wait.
            boolean nowHeld = change.from().route(workspace.path()) instanceof Route.Elsewhere
                    && change.to().route(workspace.path()) instanceof Route.Held;
            if (gained || nowHeld) {
                slot.scheduler()
                        .enqueue(
                                version.source(),
                                Request.inCluster(workspace.cluster(), Request.ALL),
                                Wake.HANDED_OVER);
            }
        }
    }

    /** Runs the callback on a thread of its own, so that code which hangs in it cannot block the hand-over. */
    private Thread call(
            RunningVersion version,
            String name,
            Consumer<Predicate<String>> callback,
            BiPredicate<VersionId, String> moves) {
        version.callbackProblems.remove(name);
        return version.code.startThread("hand-over", () -> {
            try {
                callback.accept(path -> {
                    slot.awaitScopes(path);
                    return moves.test(version.id(), path);
                });
            } catch (Throwable failure) {
                String problem = "Its " + name + " failed: " + Failures.describe(failure);
                version.callbackProblems.putIfAbsent(name, problem);
                LOG.warn("{}", problem);
            }
        });
    }

    private static void join(List<Thread> threads, long deadline) {
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                if (thread.isAlive()) {
                    LOG.warn("The hand-over goes on without {}, which has not ended in time.", thread.getName());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
