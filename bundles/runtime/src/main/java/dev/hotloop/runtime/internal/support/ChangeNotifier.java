package dev.hotloop.runtime.internal.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Hands out futures for "something may have changed". They complete on a thread of their own, so {@link #fire} may be
 * called under any lock. Thread-safe.
 */
public final class ChangeNotifier implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.factory("status"));
    private @Nullable CompletableFuture<Void> awaited;

    /** Completes after the next {@link #fire}, and is cancelled by {@link #close}. */
    public synchronized CompletableFuture<Void> next() {
        CompletableFuture<Void> own = new CompletableFuture<>();
        if (thread.isShutdown()) {
            own.cancel(false);
            return own;
        }
        awaited = awaited != null ? awaited : new CompletableFuture<>();
        var unused = awaited.whenComplete((none, closed) -> {
            if (closed == null) {
                own.complete(null);
            } else {
                own.cancel(false);
            }
        });
        return own;
    }

    public synchronized void fire() {
        CompletableFuture<Void> due = awaited;
        if (due != null) {
            awaited = null;
            thread.execute(() -> due.complete(null));
        }
    }

    @Override
    public synchronized void close() {
        CompletableFuture<Void> due = awaited;
        if (due != null) {
            awaited = null;
            thread.execute(() -> due.cancel(false));
        }
        thread.shutdown();
    }
}
