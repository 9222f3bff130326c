package dev.hotloop.runtime.internal.report;

import dev.hotloop.runtime.admin.Diagnostics.Stall;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The controllers that were stalled at the last sample. One thread samples, and any may read. */
public final class Stalls {
    private Map<String, StallDetector> detectors = Map.of();
    private volatile List<Stall> current = List.of();

    /**
     * To be called about once a second.
     *
     * @param deadline how long one reconcile may take
     */
    public void sample(List<Slot> slots, Duration deadline) {
        Map<String, StallDetector> kept = new HashMap<>();
        List<Stall> found = new ArrayList<>();
        for (Slot slot : slots) {
            if (!slot.assignment().disabledIn().all()) {
                StallDetector detector = detectors.getOrDefault(slot.name(), new StallDetector(slot.name()));
                kept.put(slot.name(), detector);
                Scheduler.Load load = slot.scheduler().load();
                long successes = slot.history().reconciles() - slot.history().errors();
                detector.sample(System.nanoTime(), deadline, successes, load, () -> WorkspaceReports.loadsOf(slot))
                        .ifPresent(found::add);
            }
        }
        detectors = kept;
        current = List.copyOf(found);
    }

    public List<Stall> current() {
        return current;
    }

    /** The line has no age in it, so that it is logged once. */
    public static String describe(Stall stall) {
        int more = stall.workspaces() - stall.examples().size();
        String where = String.join(", ", stall.examples()) + (more > 0 ? " and " + more + " more" : "");
        String queue = "`queue " + stall.controller() + "` shows what runs and waits.";
        return stall.everywhere()
                ? stall.controller() + " is stalled: no reconcile succeeds in any workspace, and work waits in " + where
                        + ". " + queue + " Roll it back, or disable it."
                : stall.controller() + " is stalled in " + where + ". " + queue;
    }
}
