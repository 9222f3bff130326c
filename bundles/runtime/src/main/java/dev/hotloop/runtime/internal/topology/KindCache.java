package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.Bounds;
import dev.hotloop.runtime.internal.cache.CatchUp;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.support.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** One view of one kind at one endpoint: the watch of all workspaces, and the lists of single ones beside it. Thread-safe. */
final class KindCache {
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));
    private static final int ATTEMPTS = 5;

    private final TopologyContext context;
    private final UnaryOperator<String> urlIn;
    private final Store store;
    private final ListWatch watch;

    /** @param urlIn gives the kind's URL in a cluster */
    KindCache(TopologyContext context, UnaryOperator<String> urlIn, Store store) {
        this.context = context;
        this.urlIn = urlIn;
        this.store = store;
        this.watch = context.listWatch(urlIn.apply("*"), Bounds::of, store, this::watchChanged);
    }

    Store store() {
        return store;
    }

    ListWatch watch() {
        return watch;
    }

    void close() {
        watch.close();
        store.release();
    }

    /** Lists one workspace in the background. See {@link Store#beginCatchUp}. */
    void catchUp(String cluster, long needed, List<Stored> inherited) {
        store.beginCatchUp(cluster, needed, inherited);
        startCatchUps();
    }

    /** Drops a workspace's objects, or lists it in the background if they were dropped before. */
    void setIncluded(String cluster, boolean included) {
        if (!included) {
            store.exclude(cluster);
        } else {
            store.include(cluster);
            startCatchUps();
        }
    }

    void readmit(String cluster) {
        store.readmit(cluster);
        startCatchUps();
    }

    private void watchChanged() {
        startCatchUps();
        context.listener().watchesChanged();
    }

    private void startCatchUps() {
        store.takeCatchUps().forEach(catchUp -> context.background().execute(() -> list(catchUp, 1)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The retry handles its own failure.
    private void list(CatchUp catchUp, int attempt) {
        if (!store.awaits(catchUp)) {
            return;
        }
        String cluster = catchUp.cluster();
        try {
            Bounds bounds = Bounds.of(context.settings().get());
            store.complete(catchUp, store.fetch(context.serverFor(store), urlIn.apply(cluster), cluster, bounds));
            context.listener().watchesChanged();
        } catch (Throwable failure) {
            if (attempt < ATTEMPTS) {
                long wait = RETRY.after(attempt).toMillis();
                context.background().schedule(() -> list(catchUp, attempt + 1), wait, TimeUnit.MILLISECONDS);
            } else {
                // The claim may lack the verb list, which a list of all workspaces does not need. That list also
                // ends the catch-up, is retried for ever, and shows its failures in the status.
                watch.listAgain();
            }
        }
    }
}
