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

/** Everything that is counted. The runtime calls it on its own threads, so it only counts. Thread-safe. */
final class Recorder implements Observer {
    final Requests requests = new Requests();
    final Tenants tenants = new Tenants();
    final Suspects suspects = new Suspects();
    final Timeline timeline = new Timeline();
    final Clock clock;

    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();

    Recorder(Clock clock) {
        this.clock = clock;
    }

    @Override
    public void queued(String controller) {
        tally(controller).adds.increment();
    }

    @Override
    public void reconciled(Run run) {
        boolean failed = Tally.Ending.of(run.outcome()) == Tally.Ending.ERROR;
        tally(run.controller()).add(run);
        tenants.add(run.object().workspace(), failed);
        if (failed) {
            suspects.add(run);
        }
    }

    @Override
    public void swapped(String controller, String version) {
        if (tally(controller).served()) {
            timeline.swapped(clock.instant(), controller, version);
        }
    }

    @Override
    public void requested(String method, String host, int status, Duration took) {
        requests.add(method, host, status, took);
    }

    Tally tally(String controller) {
        Tally known = tallies.get(controller);
        return known != null ? known : tallies.computeIfAbsent(controller, absent -> new Tally());
    }

    /** Takes a sample, and forgets the controllers that are gone. */
    void secondPassed(Supplier<List<ControllerInfo>> source) {
        // Noted before the list is made, so that a controller which comes meanwhile keeps its counts.
        Set<String> gone = new HashSet<>(tallies.keySet());
        List<ControllerInfo> controllers = source.get();
        controllers.forEach(controller -> gone.remove(controller.name()));
        gone.forEach(tallies::remove);
        timeline.sample(clock.instant(), controllers);
        tenants.secondPassed();
    }
}
