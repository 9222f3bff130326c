package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.Budget;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Packer;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cache.View;
import dev.hotloop.runtime.internal.support.Signal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;

/** Waits for a state of some objects, on a watch of its own. */
final class Await {
    private Await() {}

    /**
     * @param collection what follows the workspace's URL
     * @param timeout zero or less for none
     */
    static <R> R until(
            Remote remote, String collection, Duration timeout, Function<List<Stored>, R> view, Predicate<R> condition)
            throws InterruptedException, TimeoutException {
        long start = System.nanoTime();
        long patience = timeout.isZero() || timeout.isNegative() ? Long.MAX_VALUE : timeout.toNanos();
        Signal changed = new Signal();
        Clients clients = remote.clients();
        Budget budget = new Budget(clients.topology.reads()::limit, () -> Long.MAX_VALUE);
        Store store = new Store(budget, View.WHOLE, Packer.of(remote.resource()));
        store.subscribe(change -> changed.raise());
        try (ListWatch watch = new ListWatch(
                clients.server,
                clients.settings,
                Bounds::of,
                remote.url() + collection,
                remote.cluster(),
                store,
                changed::raise)) {
            watch.start("await-" + remote.resource().plural());
            while (true) {
                long seen = changed.count();
                if (store.synced()) {
                    List<Stored> objects = store.all();
                    if (!objects.stream().allMatch(Stored::isWhole)) {
                        throw clients.topology.reads().tooLarge(remote.describeAll());
                    }
                    R state = view.apply(objects);
                    if (condition.test(state)) {
                        return state;
                    }
                }
                if (!changed.awaitAfter(seen, patience - (System.nanoTime() - start))) {
                    ListWatch.Trouble trouble = watch.trouble();
                    throw new TimeoutException("The " + remote.resource() + " in " + remote.workspace()
                            + " did not reach the awaited state within " + timeout.toMillis() + " ms"
                            + (trouble == null ? "." : ": " + trouble.message()));
                }
            }
        }
    }
}
