package dev.hotloop.bench;

import dev.hotloop.bench.Contender.Job;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The measures that need a real server. Each run begins by converging, so the others find every object settled. */
record OnKcp(Stage stage, Figures figures, int shrink) {
    static final String STOP_AND_START = "Go, stop and start";

    private static final String CONVERGING = "Converging, s";
    private static final String SERVED = "Requests that kcp served for that";
    private static final String SENT = "Requests sent for that";
    private static final int CHANGES = 300;
    private static final int FEWEST_WARM_CHANGES = 250;
    private static final int STARTS = 3;
    private static final AtomicInteger RUNS = new AtomicInteger();

    private interface Replacement {
        Running of(Running old) throws IOException;
    }

    /** Gives every object a status, unmeasured, so that no contender pays for the first write of a new one. */
    static void settle(Stage stage) {
        String tag = nextJob().tag();
        BareClient bare = new BareClient(stage, tag);
        try (bare) {
            stage.awaitWritten(tag);
        }
    }

    /** Runs each once, unmeasured, so that its files are in the page cache. That is quick while the stage is small. */
    static void install(Stage stage, List<Contender> contenders) throws IOException {
        settle(stage);
        for (Contender contender : contenders) {
            Job job = nextJob();
            contender.install(job);
            try (Running running = contender.start(job)) {
                stage.awaitWritten(job.tag(), running);
                running.awaitQuiet();
            }
        }
    }

    void measure(Contender contender) throws IOException {
        String name = contender.name();
        Job job = nextJob();
        Running running = converge(contender, job);
        try {
            idleChanges(name);
            if (stage.workload == Workload.SITE) {
                List<Double> millis = timeEach(CHANGES / 5, stage::changeSecret);
                figures.add("A Secret's change to status, p50, ms", name, Figures.percentile(millis, 50));
            }
            warmChanges(name, running);
            figures.add("Resident memory after the work, MiB", name, running.residentMib());
            for (int i = 0; i < Contender.VERSIONS; i++) {
                int version = i;
                if (contender instanceof Contender.Go go) {
                    running = replace(name, running, old -> go.handOver(old, job, stage.parents()));
                    running = replace(STOP_AND_START, running, old -> go.replace(old, job, version));
                } else {
                    running = replace(name, running, old -> contender.replace(old, job, version));
                }
            }
        } finally {
            running.close();
        }
        starts(contender, job);
    }

    void convergeOnly(Contender contender) throws IOException {
        converge(contender, nextJob()).close();
    }

    void bareClient(boolean withIdleChanges) {
        String tag = nextJob().tag();
        stage.reset();
        double requests = stage.api.requestsServed();
        long start = System.nanoTime();
        BareClient bare = new BareClient(stage, tag);
        try (bare) {
            stage.awaitWritten(tag);
            figures.add(CONVERGING, BareClient.NAME, Waiting.millisSince(start) / 1000);
            figures.add(SENT, BareClient.NAME, bare.requests());
            figures.add(SERVED, BareClient.NAME, stage.api.requestsServed() - requests);
            stage.checkAllWrittenBy(tag);
            if (withIdleChanges) {
                idleChanges(BareClient.NAME);
            }
        }
    }

    /** With one worker, times a change that is made when another tenant has just created that many objects. */
    void behindFlood(Contender contender, int flood) throws IOException {
        String tenant = stage.workspaces.get(0);
        String neighbour = stage.workspaces.get(1);
        Job job = new Job(1, nextJob().tag());
        try (Running running = contender.start(job)) {
            stage.awaitWritten(job.tag(), running);
            running.awaitQuiet();
            stage.create(neighbour, "flood", flood);
            figures.add(
                    "A change behind it, ms",
                    contender.name(),
                    stage.change(tenant).join());
        }
        stage.delete(neighbour, "flood");
    }

    private static Job nextJob() {
        return new Job(Stage.WRITERS, "run-" + RUNS.incrementAndGet());
    }

    private Running converge(Contender contender, Job job) throws IOException {
        String name = contender.name();
        stage.reset();
        double requests = stage.api.requestsServed();
        long start = System.nanoTime();
        Running running = contender.start(job);
        stage.awaitWritten(job.tag(), running);
        figures.add(CONVERGING, name, Waiting.millisSince(start) / 1000);
        running.awaitQuiet();
        double cpu = running.cpuMillis();
        if (running.metricsPort() != 0) {
            figures.add(SENT, name, running.requests());
        }
        figures.add(SERVED, name, stage.api.requestsServed() - requests);
        figures.add("CPU for that, s", name, cpu / 1000);
        stage.checkAllWrittenBy(job.tag());
        return running;
    }

    private void idleChanges(String name) {
        List<Double> millis = timeEach(CHANGES, stage::change);
        figures.add("Idle change to status, p50, ms", name, Figures.percentile(millis, 50));
        figures.add("Idle change to status, p99, ms", name, Figures.percentile(millis, 99));
    }

    private List<Double> timeEach(int count, Supplier<CompletableFuture<Double>> change) {
        return Stream.generate(() -> change.get().join())
                .limit(Math.max(1, count / shrink))
                .toList();
    }

    private void warmChanges(String name, Running running) {
        int changes = Math.max(stage.parents() / 4, Math.min(stage.parents(), FEWEST_WARM_CHANGES));
        double cpu = running.cpuMillis();
        stage.changeMany(changes);
        figures.add("CPU per change, warm, ms", name, (running.cpuMillis() - cpu) / changes);
    }

    /**
     * Changes follow one another from before the replacement until after it. The slowest is the one that was made at
     * the worst moment, so it is also an upper bound of the pause in reconciling.
     */
    private Running replace(String name, Running old, Replacement replacement) throws IOException {
        AtomicBoolean replaced = new AtomicBoolean();
        CompletableFuture<Double> slowest = CompletableFuture.supplyAsync(() -> {
            double worst = 0;
            while (!replaced.get()) {
                worst = Math.max(worst, stage.change().join());
            }
            return Math.max(worst, stage.change().join());
        });
        long start = System.nanoTime();
        Running fresh;
        try {
            fresh = replacement.of(old);
        } finally {
            replaced.set(true);
        }
        figures.add("New version: the slowest change meanwhile, ms", name, slowest.join());
        figures.add("New version: until its own first answer, ms", name, Waiting.millisSince(start));
        fresh.awaitQuiet();
        return fresh;
    }

    private void starts(Contender contender, Job job) throws IOException {
        for (int i = 1; i <= STARTS; i++) {
            CompletableFuture<Double> answer = stage.change();
            try (Running running = contender.start(job)) {
                figures.add("Start until the first change is answered, ms", contender.name(), answer.join());
                if (i == STARTS) {
                    running.awaitQuiet();
                    figures.add("Resident memory after a restart, MiB", contender.name(), running.residentMib());
                }
            }
        }
    }
}
