package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Policy;
import dev.hotloop.runtime.internal.routing.Share;
import dev.hotloop.runtime.internal.support.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Applies policies in order on a thread of its own, since a drain may outlast a Lease. Thread-safe. */
final class PolicyApplier implements AutoCloseable {
    private final Consumer<Policy> apply;
    private final Runnable applied;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.factory("policy"));
    /** The policy in force, and then those that follow it. */
    private final Deque<Policy> line = new ArrayDeque<>();

    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    PolicyApplier(Consumer<Policy> apply, Runnable applied) {
        this.apply = apply;
        this.applied = applied;
        line.add(Policy.UNDECIDED);
    }

    /** @return completes when that policy is in force */
    synchronized CompletableFuture<Void> submit(Policy policy) {
        if (!policy.equals(latest())) {
            line.add(policy);
            last = CompletableFuture.runAsync(() -> run(policy), thread);
        }
        return last;
    }

    synchronized Policy latest() {
        return line.getLast();
    }

    /** By symbolic name or {@link Member#ANY_BUNDLE}, the workspaces where work runs, is draining or is about to start. */
    synchronized Map<String, Share> inUse() {
        Map<String, Share> all = new HashMap<>();
        line.forEach(policy -> policy.shares().forEach((bundle, share) -> all.merge(bundle, share, Share::or)));
        line.forEach(policy -> all.merge(Member.ANY_BUNDLE, policy.otherwise(), Share::or));
        all.values().removeIf(Share::isEmpty);
        return all;
    }

    private void run(Policy policy) {
        apply.accept(policy);
        synchronized (this) {
            line.removeFirst();
        }
        applied.run();
    }

    @Override
    public void close() {
        submit(Policy.UNDECIDED).join();
        thread.shutdown();
    }
}
