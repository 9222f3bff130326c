package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.dispatch.Places.Tier;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.support.Threads;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version's worker threads, which start on demand and end when idle. Guarded by the scheduler's lock. */
final class WorkerPool {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    /** Where a workspace's keys wait in the queue. */
    record Line(Route route, Tier tier) {}

    final ControllerVersion<?> version;
    final Places places;

    private final List<Line> lines;
    private final Runnable worker;
    private final ExecutorService threads;
    private int turn;
    /** Whether a started worker has yet to ask for a key. No other starts until it has, so few threads are idle. */
    private boolean starting;

    WorkerPool(ControllerVersion<?> version, Runnable worker) {
        this.version = version;
        this.worker = worker;
        this.places = new Places(version.spec().workers());
        Route route = new Route.To(version.id());
        this.lines = List.of(new Line(route, Tier.QUICK), new Line(route, Tier.UNPROVEN), new Line(route, Tier.SHARED));
        this.threads = Threads.onDemand(body -> version.newThread("worker", body));
    }

    /** The next line that passes the test. Lines take turns, so none starves. */
    @Nullable
    Line next(Predicate<Line> test) {
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get((turn + i) % lines.size());
            if (test.test(line)) {
                return line;
            }
        }
        return null;
    }

    void served(Line line) {
        turn = lines.indexOf(line) + 1;
    }

    void startWorker() {
        if (!starting) {
            try {
                threads.execute(worker);
                starting = true;
            } catch (OutOfMemoryError e) {
                // The caller may be a watch, which must go on. The scheduler asks again within a second.
                LOG.error(
                        "No thread could be started for {}: {}", version.spec().name(), e.getMessage());
            }
        }
    }

    void workerStarted() {
        starting = false;
    }

    /** Each thread ends as soon as it is idle. */
    void close() {
        threads.shutdown();
    }
}
