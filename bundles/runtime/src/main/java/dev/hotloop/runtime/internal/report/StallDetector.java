package dev.hotloop.runtime.internal.report;

import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.Diagnostics.Stall;
import dev.hotloop.runtime.internal.dispatch.Scheduler.Load;
import dev.hotloop.runtime.internal.dispatch.Scheduler.WorkspaceLoad;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Decides from regular samples whether one controller is stalled. Not thread-safe.
 *
 * <p>The limit is a quarter of a reconcile's deadline. A workspace is stalled if a reconcile has run there for that
 * long, if its last reconcile ran out of time, or if its work has waited that long while no reconcile
 * succeeded anywhere.
 *
 * <p>The controller is stalled everywhere if it has had work but no success for the limit, and several workspaces are
 * stalled: most of those where it has had work, or one that gets no worker at all. A few tenants that hang while the
 * others are idle say nothing about the controller, and must not make the host unready.
 */
final class StallDetector {
    private final String controller;
    /** Negative before the first sample. */
    private long successes = -1;
    /** The last sample that saw a success, or no work. */
    private long progressAt;

    private boolean stalled;

    StallDetector(String controller) {
        this.controller = controller;
    }

    /**
     * @param now a {@link System#nanoTime}
     * @param workspaces costs time for each workspace, so it is not asked while all is well
     */
    Optional<Stall> sample(
            long now, Duration deadline, long successesNow, Load load, Supplier<List<WorkspaceLoad>> workspaces) {
        Duration limit = deadline.dividedBy(4);
        // Held keys count as queued, but they do not wait for a worker. A back-off between time-outs is no progress.
        boolean hasWork = !load.runningFor().isEmpty()
                || (stalled && load.failing() > 0)
                || (load.queued() > 0 && workspaces.get().stream().anyMatch(StallDetector::hasWork));
        if (successesNow != successes || !hasWork) {
            successes = successesNow;
            progressAt = now;
        }
        boolean noProgress = now - progressAt >= limit.toNanos();
        if (!stalled && !noProgress && load.runningFor().stream().noneMatch(age -> reaches(age, limit))) {
            return Optional.empty();
        }
        List<WorkspaceLoad> all = workspaces.get();
        List<WorkspaceLoad> stuck = all.stream()
                .filter(each -> reaches(each.oldestRunning(), limit)
                        || (load.failing() > 0 && reaches(each.lastRun(), deadline))
                        || (noProgress && reaches(each.oldestWaiting(), limit)))
                .toList();
        stalled = !stuck.isEmpty();
        if (!stalled) {
            return Optional.empty();
        }
        boolean starved = stuck.stream().anyMatch(each -> each.oldestRunning().isZero() && hasWork(each));
        boolean everywhere = noProgress && stuck.size() > 1 && (starved || 2 * stuck.size() > all.size());
        List<String> examples = stuck.stream()
                .map(WorkspaceLoad::path)
                .sorted()
                .limit(Diagnostics.TOP)
                .toList();
        return Optional.of(new Stall(controller, everywhere, stuck.size(), examples));
    }

    private static boolean hasWork(WorkspaceLoad load) {
        return !load.oldestRunning().isZero() || !load.oldestWaiting().isZero();
    }

    private static boolean reaches(Duration age, Duration limit) {
        return age.compareTo(limit) >= 0;
    }
}
