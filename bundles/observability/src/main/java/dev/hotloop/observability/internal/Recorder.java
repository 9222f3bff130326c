package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Run;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Holds all counters. The runtime calls it on its own threads, so it must not block. Thread-safe. */
final class Recorder implements Observer.Inline {
    final RequestCounters requests = new RequestCounters();
    /** By the webhook's path. */
    final Map<String, RequestCounters.Counts> reviews = new ConcurrentHashMap<>();

    final WorkspaceLoads workspaces = new WorkspaceLoads();
    final RecentFailures failures = new RecentFailures();
    final Timeline timeline = new Timeline();
    final Clock clock;

    private final Map<String, ControllerCounters> byController = new ConcurrentHashMap<>();

    Recorder(Clock clock) {
        this.clock = clock;
    }

    @Override
    public void queued(String controller) {
        counters(controller).adds.increment();
    }

    @Override
    public void reconciled(Run run) {
        boolean failed = ControllerCounters.Result.of(run.outcome()) == ControllerCounters.Result.ERROR;
        counters(run.controller()).add(run);
        workspaces.add(run.object().workspace(), failed);
        if (failed) {
            failures.add(run);
        }
    }

    @Override
    public void swapped(String controller, String version) {
        if (counters(controller).served()) {
            timeline.swapped(clock.instant(), controller, version);
        }
    }

    @Override
    public void requested(String method, String host, int status, Duration took) {
        requests.add(method, host, status, took);
    }

    @Override
    public void reviewed(String webhook, int status, Duration took) {
        reviews.computeIfAbsent(webhook, absent -> new RequestCounters.Counts()).add(status, took);
    }

    ControllerCounters counters(String controller) {
        ControllerCounters known = byController.get(controller);
        return known != null ? known : byController.computeIfAbsent(controller, absent -> new ControllerCounters());
    }

    /** Takes a sample, and forgets the controllers that are gone. */
    void secondPassed(Supplier<List<ControllerInfo>> source) {
        // Copied before the list is made, so that a controller which is registered meanwhile keeps its counts.
        Set<String> gone = new HashSet<>(byController.keySet());
        List<ControllerInfo> controllers = source.get();
        controllers.forEach(controller -> gone.remove(controller.name()));
        gone.forEach(byController::remove);
        timeline.sample(clock.instant(), controllers);
        workspaces.secondPassed();
    }
}
