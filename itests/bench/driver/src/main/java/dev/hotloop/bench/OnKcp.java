package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The measures that need a real server. Each run begins by converging, so the others find every object settled. */
final class OnKcp {
    private static final String CONVERGING = "Converging all objects, from the start, s";
    private static final int CHANGES = 300;
    private static final int SHELL_CALLS = 3;

    private final Stage stage;
    private final Figures figures;
    private int runs;

    OnKcp(Stage stage, Figures figures) {
        this.stage = stage;
        this.figures = figures;
    }

    /**
     * Starts each, unmeasured. Then all have their files in the page cache, and every measured run replaces a status
     * that is there already.
     */
    void install(List<Contender> contenders) throws IOException {
        Job job = nextJob();
        for (Contender contender : contenders) {
            if (contender instanceof Contender.Hotloop hotloop) {
                hotloop.install(job);
            }
            CompletableFuture<Double> answer = stage.change();
            try (Running running = contender.start(job)) {
                answer.join();
                stage.awaitWritten(job.tag(), stage.objects);
                running.awaitQuiet();
            }
        }
    }

    /** @param flood how many objects the other tenant makes; 0 to leave that measure out */
    void measure(Contender contender, int flood) throws IOException {
        Job job = nextJob();
        Running running = converge(contender, job);
        try {
            idleChanges(contender);
            warmChanges(contender, running);
            figures.add("Resident memory after the work, MiB", contender.name(), running.residentMib());
            for (int version = 0; version < Contender.VERSIONS; version++) {
                running = replace(contender, running, job, version);
            }
            if (contender instanceof Contender.Hotloop hotloop) {
                shell(hotloop);
            }
        } finally {
            running.close();
        }
        start(contender, job);
        if (flood > 0) {
            behindFlood(contender, new Job(1, job.tag()), flood);
        }
    }

    void convergeOnly(Contender contender) throws IOException {
        converge(contender, nextJob()).close();
    }

    void bareClient() {
        String tag = nextJob().tag();
        long start = System.nanoTime();
        stage.writeBare(tag);
        stage.awaitWritten(tag, stage.objects);
        figures.add(CONVERGING, "Bare client", Waiting.millisSince(start) / 1000);
        stage.checkAllWrittenBy(tag);
    }

    private Job nextJob() {
        return new Job(Stage.WRITERS, "run-" + ++runs);
    }

    private Running converge(Contender contender, Job job) throws IOException {
        long start = System.nanoTime();
        Running running = contender.start(job);
        stage.awaitWritten(job.tag(), stage.objects);
        figures.add(CONVERGING, contender.name(), Waiting.millisSince(start) / 1000);
        figures.add("Controller CPU for that, s", contender.name(), running.cpuMillis() / 1000);
        stage.checkAllWrittenBy(job.tag());
        running.awaitQuiet();
        return running;
    }

    private void idleChanges(Contender contender) {
        List<Double> millis = new ArrayList<>();
        while (millis.size() < CHANGES) {
            millis.add(stage.change().join());
        }
        figures.add("Idle change to status, p50, ms", contender.name(), Figures.percentile(millis, 50));
        figures.add("Idle change to status, p99, ms", contender.name(), Figures.percentile(millis, 99));
    }

    private void warmChanges(Contender contender, Running running) {
        int changes = stage.objects / 4;
        double cpu = running.cpuMillis();
        stage.changeMany(changes);
        figures.add("CPU per reconcile, warm, ms", contender.name(), (running.cpuMillis() - cpu) / changes);
    }

    /**
     * Changes follow one another from before the replacement until after it. The slowest is the one that was made at
     * the worst moment, so it is also an upper bound of the pause in reconciling.
     */
    private Running replace(Contender contender, Running old, Job job, int version) throws IOException {
        AtomicBoolean replaced = new AtomicBoolean();
        CompletableFuture<Double> slowest = CompletableFuture.supplyAsync(() -> {
            double worst = 0;
            while (!replaced.get()) {
                worst = Math.max(worst, stage.change().join());
            }
            return Math.max(worst, stage.change().join());
        });
        long start = System.nanoTime();
        Running fresh = contender.replace(old, job, version);
        replaced.set(true);
        figures.add("New version: the slowest change meanwhile, ms", contender.name(), slowest.join());
        figures.add("New version: until it has answered a change, ms", contender.name(), Waiting.millisSince(start));
        fresh.awaitQuiet();
        return fresh;
    }

    private void shell(Contender.Hotloop hotloop) throws IOException {
        for (int i = 0; i < SHELL_CALLS; i++) {
            long start = System.nanoTime();
            hotloop.ctl("controllers", "-ojson");
            figures.add("`ctl controllers`, ms", hotloop.name(), Waiting.millisSince(start));
        }
    }

    private void start(Contender contender, Job job) throws IOException {
        CompletableFuture<Double> answer = stage.change();
        try (Running running = contender.start(job)) {
            figures.add("Start until the first change is answered, ms", contender.name(), answer.join());
            running.awaitQuiet();
            figures.add("Resident memory after a restart, MiB", contender.name(), running.residentMib());
        }
    }

    private void behindFlood(Contender contender, Job job, int flood) throws IOException {
        String tenant = stage.workspaces.get(0);
        String neighbour = stage.workspaces.get(1);
        try (Running running = contender.start(job)) {
            stage.change(tenant).join();
            running.awaitQuiet();
            stage.create(neighbour, "flood", flood);
            figures.add(
                    "A change behind another tenant's flood, 1 worker, ms",
                    contender.name(),
                    stage.change(tenant).join());
        }
        stage.delete(neighbour, "flood");
    }
}
