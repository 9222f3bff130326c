package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.connection.Detached;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Reconciles the objects of one mirror on a thread of its own, each again and again until it is settled. */
final class Loop implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Loop.class.getName());
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final ScheduledExecutorService thread;
    private final Set<Key> queued = ConcurrentHashMap.newKeySet();
    private final Map<Key, Future<?>> retries = new HashMap<>();
    private final Mirror mirror;
    private final Predicate<JsonNode> reconcile;

    /** The reconciler tells whether the object is settled. It is not called for one that is gone. */
    Loop(String name, Mirror mirror, Predicate<JsonNode> reconcile) {
        this.thread = Executors.newSingleThreadScheduledExecutor(task -> Detached.thread("sandbox-" + name, task));
        this.mirror = mirror;
        this.reconcile = reconcile;
        mirror.listen(object -> wake(Key.of(object)));
    }

    void wake(Key key) {
        if (queued.add(key)) {
            try {
                thread.execute(() -> {
                    queued.remove(key);
                    run(key, FIRST_PAUSE_MILLIS);
                });
            } catch (RejectedExecutionException e) {
                // Closed.
            }
        }
    }

    void wake(Predicate<JsonNode> which) {
        mirror.all().filter(which).map(Key::of).forEach(this::wake);
    }

    private void run(Key key, long pause) {
        Optional.ofNullable(retries.remove(key)).ifPresent(retry -> retry.cancel(false));
        if (!isSettled(key)) {
            long next = Math.min(pause * 3 / 2, LONGEST_PAUSE_MILLIS);
            retries.put(key, thread.schedule(() -> run(key, next), pause, TimeUnit.MILLISECONDS));
        }
    }

    private boolean isSettled(Key key) {
        try {
            return mirror.get(key).map(reconcile::test).orElse(true);
        } catch (RuntimeException e) {
            // Losing a race with a client, or the server at shutdown, is routine.
            boolean routine = e instanceof Refusal refusal
                    ? Set.of(403, 404, 409).contains(refusal.code())
                    : e instanceof UncheckedIOException;
            LOG.log(routine ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING, "could not reconcile " + key, e);
            return false;
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
