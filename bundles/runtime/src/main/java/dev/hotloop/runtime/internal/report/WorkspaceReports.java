package dev.hotloop.runtime.internal.report;

import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.Diagnostics.LargeWorkspace;
import dev.hotloop.runtime.admin.Diagnostics.SlowWorkspace;
import dev.hotloop.runtime.internal.cache.Usage;
import dev.hotloop.runtime.internal.dispatch.Scheduler.WorkspaceLoad;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.routing.Route;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ranks the workspaces. */
public final class WorkspaceReports {
    /** Below this the ranking would change with every scrape, and each change starts a new series. */
    private static final Duration SLOW = Duration.ofSeconds(1);

    private static final Comparator<SlowWorkspace> SLOWEST_FIRST = Comparator.comparing(SlowWorkspace::reconcile)
            .thenComparing(SlowWorkspace::waiting)
            .reversed();

    private WorkspaceReports() {}

    public static List<SlowWorkspace> slowest(List<Slot> slots) {
        Map<String, List<WorkspaceLoad>> loads = new HashMap<>();
        slots.forEach(slot -> loads.put(slot.name(), loadsOf(slot)));
        return slowest(loads);
    }

    static List<SlowWorkspace> slowest(Map<String, List<WorkspaceLoad>> byController) {
        Map<String, SlowWorkspace> byPath = new HashMap<>();
        byController.forEach((controller, loads) -> {
            for (WorkspaceLoad load : loads) {
                Duration reconcile = Collections.max(List.of(load.oldestRunning(), load.lastRun()));
                if (reconcile.compareTo(SLOW) >= 0 || load.oldestWaiting().compareTo(SLOW) >= 0) {
                    byPath.merge(
                            load.path(),
                            new SlowWorkspace(load.path(), controller, reconcile, load.oldestWaiting()),
                            BinaryOperator.minBy(SLOWEST_FIRST));
                }
            }
        });
        return byPath.values().stream()
                .sorted(SLOWEST_FIRST)
                .limit(Diagnostics.TOP)
                .toList();
    }

    /** @param pathOf null for a logical cluster whose path is not known, which is then shown by its name */
    public static List<LargeWorkspace> largest(
            Map<String, Usage> byCluster, Function<String, @Nullable String> pathOf) {
        return byCluster.entrySet().stream()
                .filter(entry -> entry.getValue().objects() > 0)
                .map(entry -> new LargeWorkspace(
                        Objects.requireNonNullElse(pathOf.apply(entry.getKey()), entry.getKey()),
                        entry.getValue().objects(),
                        entry.getValue().bytes()))
                .sorted(Comparator.comparingLong(LargeWorkspace::bytes)
                        .reversed()
                        .thenComparing(LargeWorkspace::workspace))
                .limit(Diagnostics.TOP)
                .toList();
    }

    /** Leaves out the workspaces where the controller is disabled, and those of other hosts. */
    static List<WorkspaceLoad> loadsOf(Slot slot) {
        return slot.scheduler().workspaceLoads().stream()
                .filter(load -> !load.path().isEmpty() && slot.route(load.path()) instanceof Route.To)
                .toList();
    }
}
