package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Job;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A quiet tenant's latency while the reconciles of other tenants hang, beside its latency on the same host when idle. */
record BesideHanging(Stage stage, Contender.Hotloop hotloop, int rounds, int shrink) {
    static final int TENANTS = 10;
    static final int OBJECTS_EACH = 20;
    static final int CHANGES = 100;
    static final String HANGING = "While others hang";
    static final String IDLE = "Idle";

    void measure() throws IOException {
        hotloop.install(new Job(0, "install"));
        try (Figures figures = new Figures("Counters", HANGING, IDLE)) {
            measure(figures, "Default workers", new Job(0, "default"));
            measure(figures, "`workers(8)`", new Job(8, "eight"));
        }
    }

    /** Idle phases come first and last, so that a host that is still warming up favours neither column. */
    private void measure(Figures figures, String setting, Job job) throws IOException {
        List<String> others = stage.workspaces.subList(1, stage.workspaces.size());
        try (Running running = hotloop.start(job)) {
            changes();
            running.awaitQuiet();
            add(figures, setting, IDLE, changes());
            for (int round = 0; round < rounds; round++) {
                others.forEach(tenant -> stage.create(tenant, "hanging", OBJECTS_EACH));
                add(figures, setting, HANGING, changes());
                // One of them may be the last change's, which has written but not yet returned.
                double hanging = running.active();
                if (hanging < 2) {
                    throw new IllegalStateException("The other tenants' reconciles did not hang");
                }
                figures.add(setting + ": reconciles running", HANGING, hanging);
                others.forEach(tenant -> stage.delete(tenant, "hanging"));
                Waiting.until("the reconciles to return", Duration.ofMillis(500), () -> running.active() == 0);
                add(figures, setting, IDLE, changes());
            }
        }
    }

    private List<Double> changes() {
        return Stream.generate(() -> stage.change(stage.workspaces.get(0)).join())
                .limit(Math.max(1, CHANGES / shrink))
                .toList();
    }

    private static void add(Figures figures, String setting, String column, List<Double> millis) {
        figures.add(setting + ": change to status, p50, ms", column, Figures.percentile(millis, 50));
        figures.add(setting + ": change to status, p99, ms", column, Figures.percentile(millis, 99));
    }
}
