package dev.hotloop.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * Measures the CPU per pass and the idle CPU of each of the four controllers, in a new host for each size. The sizes take
 * turns in short rounds, so that both are equally warm and a slow spell of the machine falls on both.
 */
record OnControllers(List<Population> sizes, Figures figures, int rounds, int shrink) {
    private static final List<String> BUNDLES = List.of("compose", "marketintents", "guestcontrolplane", "cluster");
    /** In one turn. A pass of compose takes about ten times as long as the others. */
    private static final int COMPOSE_PASSES = 100;

    private static final int PASSES = 1_000;
    private static final int VM_CHANGES = 60;
    private static final int TURNS_PER_ROUND = 3;
    private static final int WARM_TURNS = 4;
    private static final Duration IDLE = Duration.ofSeconds(3);

    private record Subject(Population population, ProbedHost host, List<String> commands) {}

    static String column(int objects) {
        return "%,d objects".formatted(objects);
    }

    void measure() throws IOException, InterruptedException {
        List<Subject> all = new ArrayList<>();
        try {
            for (String bundle : BUNDLES) {
                for (Population size : sizes) {
                    all.add(new Subject(size, size.host(bundle), size.commands(bundle)));
                }
                passes(bundle, List.copyOf(all.subList(all.size() - sizes.size(), all.size())));
            }
            idle(all);
        } finally {
            for (Subject subject : all) {
                subject.host.close();
            }
        }
    }

    private void passes(String bundle, List<Subject> subjects) {
        Waiting.forEach(subjects, subjects.size(), subject -> {
            for (String command : subject.commands) {
                Waiting.until(command, Duration.ofMillis(200), () -> ProbedHost.succeeded(subject.host.ask(command)));
            }
            subject.host.running.awaitQuiet();
            subject.host.run("forget");
        });
        sample(subjects, "CPU per pass", bundle.equals("compose") ? COMPOSE_PASSES : PASSES, (subject, i) -> {
            subject.host.run(subject.commands.get(i % subject.commands.size()));
            if (bundle.equals("marketintents")) {
                subject.host.run("delivery");
            }
        });
        if (bundle.equals("guestcontrolplane")) {
            sample(subjects, "CPU per change of a VM", VM_CHANGES, (subject, i) -> {
                subject.population.tenants.changeVm();
                subject.host.run("delivery");
            });
        }
    }

    private void sample(List<Subject> subjects, String measure, int steps, ObjIntConsumer<Subject> step) {
        int count = Math.max(1, steps / shrink);
        for (int turn = 0; turn < WARM_TURNS + rounds * TURNS_PER_ROUND; turn++) {
            for (Subject subject : subjects) {
                Map<String, Long> before = subject.host.cpu();
                for (int i = 0; i < count; i++) {
                    step.accept(subject, turn * count + i);
                }
                if (turn >= WARM_TURNS) {
                    add(subject, measure + ", µs", subject.host.cpuMicrosSince(before) / count);
                }
            }
        }
    }

    private void idle(List<Subject> subjects) throws InterruptedException {
        // Threads that are left from the passes end meanwhile.
        Thread.sleep(IDLE.multipliedBy(2).toMillis());
        for (int turn = 0; turn < rounds * TURNS_PER_ROUND; turn++) {
            List<Map<String, Long>> before =
                    subjects.stream().map(subject -> subject.host.cpu()).toList();
            long start = System.nanoTime();
            Thread.sleep(IDLE.toMillis());
            double seconds = Waiting.millisSince(start) / 1e3;
            for (int i = 0; i < subjects.size(); i++) {
                Subject subject = subjects.get(i);
                add(subject, "idle CPU, µs per s", subject.host.cpuMicrosSince(before.get(i)) / seconds);
            }
        }
    }

    private void add(Subject subject, String measure, double value) {
        figures.add(subject.host.bundle + ": " + measure, column(subject.population.tenants.objects), value);
    }
}
