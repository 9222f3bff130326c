package dev.hotloop.runtime.internal.topology;

import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Has the work of a workspace held when the budget evicts it, and lists it again later. Thread-safe. */
final class Evictions {
    /** @param identityBytes what the identities of all cached objects may take */
    record Policy(long identityBytes, Duration retry) {
        static final Policy DEFAULT = new Policy(Runtime.getRuntime().maxMemory() / 3, Duration.ofMinutes(5));
    }

    private final Duration retry;
    private final Collection<Export> exports;
    private final Topology.Listener listener;
    private final ScheduledExecutorService background;
    private final Set<String> scheduled = ConcurrentHashMap.newKeySet();

    /** @param exports a live view */
    Evictions(
            Duration retry,
            Collection<Export> exports,
            Topology.Listener listener,
            ScheduledExecutorService background) {
        this.retry = retry;
        this.exports = exports;
        this.listener = listener;
        this.background = background;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A list that fails is retried by its cache.
    void evicted(String cluster) {
        background.execute(() -> exports.forEach(export -> listener.workspaceChanged(cluster, export.name())));
        if (scheduled.add(cluster)) {
            background.schedule(() -> readmit(cluster), retry.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void readmit(String cluster) {
        scheduled.remove(cluster);
        exports.stream()
                .flatMap(export -> export.endpoints().stream())
                .flatMap(endpoint -> endpoint.caches().values().stream())
                .forEach(cache -> cache.readmit(cluster));
        listener.watchesChanged();
    }
}
