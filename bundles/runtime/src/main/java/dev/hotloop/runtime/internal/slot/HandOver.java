package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a slot from one assignment to the next: pause the workspaces that change hands, drain them, let the old code
 * release them, switch, and replay them to the new code. Workspaces that stay where they are never pause.
 */
record HandOver(Slot slot, Assignment from, Assignment to) {
    private static final Logger LOG = LoggerFactory.getLogger(HandOver.class);
    /** The least time for letting go, even if the drain has used up its own. */
    private static final long TO_RELEASE = TimeUnit.SECONDS.toNanos(1);

    /** Moves a bundle's controllers together, so that it never serves a workspace with two versions at once. */
    static void run(List<HandOver> all, Machinery machinery) {
        long deadline = System.nanoTime() + machinery.settings().get().drain().toNanos();
        List<Thread> tasks = new ArrayList<>();
        all.forEach(handOver -> tasks.addAll(handOver.pause()));
        all.forEach(handOver -> handOver.slot.work.drain(deadline));
        join(tasks, deadline);
        long released = System.nanoTime() + Math.max(TO_RELEASE, deadline - System.nanoTime());
        all.forEach(handOver -> handOver.release(released));
        all.forEach(handOver -> handOver.slot.work.commit());
        machinery.reassigned().raise();
        all.forEach(HandOver::resume);
    }

    private List<Thread> pause() {
        slot.work.begin(to);
        return from.versions().values().stream()
                .filter(version -> !to.employs(version))
                .flatMap(version -> version.tasks.stop().stream())
                .toList();
    }

    private void release(long deadline) {
        for (Version<?> version : from.versions().values()) {
            if (from.employs(version) && !(to.employs(version) && from.decidesLike(to))) {
                // On a thread of its own, so that code which hangs here cannot hold up the hand-over.
                Thread thread = version.thread("hand-over", () -> release(version));
                join(List.of(thread), deadline);
                thread.interrupt();
            }
        }
    }

    private void release(Version<?> version) {
        try {
            version.plan.handOver().accept(path -> from.gives(version, path) && !to.gives(version, path));
        } catch (Throwable failure) {
            LOG.warn("The controller's onHandOver failed: {}", Failures.describe(failure));
        }
    }

    private void resume() {
        for (Version<?> version : to.versions().values()) {
            if (to.chose(version)
                    && (!from.chose(version)
                            || (to.choice().main() == version.origin.id()
                                    && from.choice().main() != to.choice().main()))) {
                slot.machinery.observers().tell(observer -> observer.swapped(slot.name, version.origin.version()));
            }
            if (to.employs(version)) {
                version.tasks.start();
                takeOver(version);
            }
        }
        for (Workspace workspace : slot.machinery.topology().directory().all()) {
            Version<?> owner = to.owner(workspace.path());
            if (owner != null && !from.gives(owner, workspace.path())) {
                slot.replay(owner.source, workspace, "replayed after a hand-over");
            }
        }
    }

    private void takeOver(Version<?> version) {
        Consumer<Predicate<String>> resume = version.plan.takeOver();
        if (resume != null && !(from.employs(version) && from.decidesLike(to))) {
            version.thread("take-over", () -> {
                try {
                    resume.accept(path -> to.gives(version, path) && !from.gives(version, path));
                } catch (Throwable failure) {
                    LOG.warn("The controller's onTakeOver failed: {}", Failures.describe(failure));
                }
            });
        }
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
