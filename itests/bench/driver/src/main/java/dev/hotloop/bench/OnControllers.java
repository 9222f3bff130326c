package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures the CPU per pass and the idle CPU of each of the four controllers, in a new host of its own. */
record OnControllers(Built built, Path folder, Path kubeconfig, Figures figures, int rounds, int shrink) {
    private static final List<String> BUNDLES = List.of("compose", "marketintents", "guestcontrolplane", "cluster");
    private static final int PASSES = 2_000;
    private static final int VM_CHANGES = 200;
    private static final int WARM_ROUNDS = 3;
    private static final Duration IDLE = Duration.ofSeconds(5);

    static String column(int objects) {
        return "%,d objects".formatted(objects);
    }

    void measure(Tenants tenants, int objects) throws IOException, InterruptedException {
        tenants.growTo(objects);
        settle(tenants);
        List<String> workspaces =
                Stream.concat(Stream.of(Tenants.SHOP), tenants.homes().stream()).toList();
        List<ProbedHost> hosts = new ArrayList<>();
        try {
            for (String bundle : BUNDLES) {
                ProbedHost host = new ProbedHost(
                        built, Files.createTempDirectory(folder, bundle), kubeconfig, bundle, workspaces);
                hosts.add(host);
                passes(host, tenants, objects);
            }
            idle(hosts, objects);
        } finally {
            for (ProbedHost host : hosts) {
                host.close();
            }
        }
    }

    /** The simulator is kept out of the shop, where it would play a guest for every VM. */
    private void settle(Tenants tenants) throws IOException {
        Path home = Files.createTempDirectory(folder, "demo");
        Files.writeString(
                Files.createDirectories(home.resolve("etc")).resolve("hotloop.runtime.cfg"),
                "workspaces = " + Tenants.HOSTS + ", " + Tenants.ACCOUNT + "*");
        try (Running demo = ProbedHost.start(built, home, kubeconfig, "demo", Map.of())) {
            tenants.awaitSettled();
            demo.awaitQuiet();
        }
    }

    private void passes(ProbedHost host, Tenants tenants, int objects) {
        List<String> commands = targets(host.bundle, tenants, objects)
                .map(target -> "reconcile " + host.bundle + " " + target)
                .toList();
        Waiting.until(
                "a pass of " + host.bundle,
                Duration.ofMillis(200),
                () -> ProbedHost.succeeded(host.ask(commands.get(0))));
        host.running.awaitQuiet();
        host.run("forget");
        sample(host, "CPU per pass", objects, PASSES, i -> {
            host.run(commands.get(i % commands.size()));
            if (host.bundle.equals("marketintents")) {
                host.run("delivery");
            }
        });
        if (host.bundle.equals("guestcontrolplane")) {
            sample(host, "CPU per change of a VM", objects, VM_CHANGES, i -> {
                tenants.changeVm();
                host.run("delivery");
            });
        }
    }

    private static Stream<String> targets(String bundle, Tenants tenants, int objects) {
        return switch (bundle) {
            case "compose" -> tenants.homes().stream().map(home -> home + " " + Tenants.ROOT);
            case "cluster" -> tenants.homes().stream().map(home -> home + " " + Tenants.CLUSTER);
            case "marketintents" -> IntStream.range(0, objects).mapToObj(i -> Tenants.SHOP + " bid-" + i);
            default -> Stream.of(Tenants.SHOP + " " + Tenants.PLANE);
        };
    }

    private void sample(ProbedHost host, String measure, int objects, int steps, IntConsumer step) {
        int count = Math.max(1, steps / shrink);
        for (int round = -WARM_ROUNDS; round < rounds; round++) {
            Map<String, Long> before = host.cpu();
            IntStream.range(0, count).forEach(step);
            if (round >= 0) {
                figures.add(
                        host.bundle + ": " + measure + ", µs", column(objects), host.cpuMicrosSince(before) / count);
            }
        }
    }

    private void idle(List<ProbedHost> hosts, int objects) throws InterruptedException {
        // Threads that are left from the passes end meanwhile.
        Thread.sleep(IDLE.multipliedBy(2).toMillis());
        for (int round = 0; round < rounds; round++) {
            List<Map<String, Long>> before = hosts.stream().map(ProbedHost::cpu).toList();
            long start = System.nanoTime();
            Thread.sleep(IDLE.toMillis());
            double seconds = Waiting.millisSince(start) / 1e3;
            for (int i = 0; i < hosts.size(); i++) {
                ProbedHost host = hosts.get(i);
                figures.add(
                        host.bundle + ": idle CPU, µs per s",
                        column(objects),
                        host.cpuMicrosSince(before.get(i)) / seconds);
            }
        }
    }
}
