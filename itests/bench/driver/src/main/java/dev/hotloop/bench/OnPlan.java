package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Times {@code ctl plan} on the replay server, and the live controller's answers meanwhile. */
record OnPlan(ReplayServer server, Contender.Hotloop hotloop, Path folder) {
    private static final String IDLE = "No plan";
    private static final Contender.Job JOB = new Contender.Job(0, ReplayObjects.TAG);
    private static final Duration BETWEEN_CHANGES = Duration.ofMillis(20);
    private static final int IDLE_SAMPLES = 300;

    /** @param outcome what the plan's output must hold */
    private record Case(String name, Path jar, String format, int status, String outcome) {}

    void measure(String title, int rounds) throws IOException {
        Path same = hotloop.built().bundle(Workload.COUNTER);
        Path changed = Built.copyWith(same, folder.resolve("changed.jar"), "changed");
        List<Case> cases = List.of(
                new Case("All change", changed, "table", 2, "0 to delete, " + server.objects + " to update"),
                new Case("All change, JSON", changed, "json", 2, "\"objects\" : " + server.objects),
                new Case("None changes", same, "table", 0, "no changes"));
        try (Figures figures = new Figures(title, IDLE)) {
            for (int round = 0; round < rounds; round++) {
                try (Running running = hotloop.start(JOB)) {
                    Waiting.until("reconciles", Duration.ofMillis(200), () -> running.reconciles() >= server.objects);
                    running.awaitQuiet();
                    List<Double> warmUp = latenciesWhile(samples -> samples.size() < IDLE_SAMPLES);
                    add(figures, IDLE, latenciesWhile(samples -> samples.size() < warmUp.size()), running);
                    for (Case each : cases) {
                        plan(each, running, figures);
                    }
                }
            }
        }
        if (server.writes() > 0) {
            throw new IllegalStateException("A plan has written");
        }
    }

    private void plan(Case each, Running running, Figures figures) throws IOException {
        Path output = folder.resolve("plan.out");
        long start = System.nanoTime();
        Process ctl = hotloop.ctl("plan", each.jar.toString(), "-o" + each.format)
                .redirectOutput(output.toFile())
                .start();
        List<Double> latencies = latenciesWhile(samples -> ctl.isAlive());
        figures.add("The command, s", each.name, Waiting.millisSince(start) / 1000);
        add(figures, each.name, latencies, running);
        if (ctl.exitValue() != each.status || !Files.readString(output).contains(each.outcome)) {
            throw new IllegalStateException("The plan is not as expected; see " + output);
        }
    }

    private List<Double> latenciesWhile(Predicate<List<Double>> more) {
        List<Double> samples = new ArrayList<>();
        do {
            samples.add(server.timeOneWrite());
            LockSupport.parkNanos(BETWEEN_CHANGES.toNanos());
        } while (more.test(samples));
        return samples;
    }

    private static void add(Figures figures, String column, List<Double> latencies, Running running) {
        for (int percent : List.of(50, 90, 99)) {
            figures.add(
                    "A live change until its write, p" + percent + ", ms",
                    column,
                    Figures.percentile(latencies, percent));
        }
        figures.add("Resident memory afterwards, MiB", column, running.residentMib());
    }
}
