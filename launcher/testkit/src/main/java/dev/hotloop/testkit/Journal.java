package dev.hotloop.testkit;

import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Run;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** What a test's host has done. */
final class Journal implements Observer.Inline {
    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong timesQueued = new AtomicLong();

    @Override
    public void queued(String controller) {
        timesQueued.incrementAndGet();
    }

    @Override
    public void reconciled(Run run) {
        runs.add(run);
    }

    @Override
    public void requested(String method, String host, int status, Duration took) {
        if (!method.equals("GET")) {
            writes.incrementAndGet();
        }
    }

    List<Run> runs() {
        return List.copyOf(runs);
    }

    void forgetRuns() {
        runs.clear();
    }

    long timesQueued() {
        return timesQueued.get();
    }

    long writes() {
        return writes.get();
    }

    /** For each object there, the last run that failed or waited. An empty path stands for every workspace. */
    Stream<String> complaints(String workspace) {
        Map<String, String> last = new LinkedHashMap<>();
        for (Run run : runs) {
            if (!run.message().isEmpty()
                    && (workspace.isEmpty() || run.object().workspace().equals(workspace))) {
                last.put(run.controller() + " on " + run.object(), run.outcome() + " " + run.message());
            }
        }
        return last.entrySet().stream().map(entry -> entry.getKey() + " last said: " + entry.getValue());
    }
}
