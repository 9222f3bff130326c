package dev.hotloop.bench;

import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.install.ControlPlane;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the commands that users wait for, each from the start of its process. */
record OnCommands(Built built, Path folder, Figures figures, int shrink) {
    static final String COLUMN = "Hotloop";

    private static final int SAMPLES = 3;
    private static final int QUICK_SAMPLES = 9;
    private static final int ROOTS = 20;

    /** @param admin the kubeconfig of an empty kcp */
    void measure(Api api, ControlPlane plane, Path admin) throws IOException {
        Path home = Files.createDirectories(folder.resolve("home"));
        Path identity = folder.resolve("host.kubeconfig");
        List<String> server = List.of("--kubeconfig=" + admin, "--workspace=" + Tenants.PROVIDER);
        // These commands have a class archive of their own.
        Contender.run(built.hotloop("install", "--dry-run"));
        built.awaitClassArchive();
        time("`install`, the first time", words(server, "install", "--output=" + identity));
        for (int i = 0; i < SAMPLES; i++) {
            time("`install`, with nothing to change", words(server, "install", "--output=" + identity));
        }

        List<String> singles = workspaces(plane, "single", 1 + SAMPLES);
        List<String> many = workspaces(plane, "many", Math.max(2, ROOTS / shrink));
        for (String workspace : singles) {
            // At the first binding of a schema, kcp takes seconds to establish it.
            String measure = workspace.equals(singles.get(0)) ? "`bind` of the first workspace" : "`bind` of one more";
            time(measure, words(server, "bind", workspace));
        }
        time("`bind` of " + many.size() + " workspaces", words(many, words(server, "bind")));

        try (Running host = Host.start(built, home, identity, "demo", Map.of())) {
            Waiting.until("the host", Duration.ofMillis(200), () -> host.metric("hotloop_ready", "") == 1);
            host.awaitQuiet();
            roots(new Tenants(api, built, 0), host, many);
            ctl(home, host);
            dev(host, words(server, "dev", "greeting0", "--home=" + home, "--bind=" + singles.get(0)));
        }

        try (Stage stage = new Stage(api, plane, built, Workload.COUNTER, "migrate", 100)) {
            stage.growTo(Math.max(1, 10 / shrink));
            time(
                    "`migrate` of " + Setup.size(stage.workspaces.size(), stage.parents()),
                    "migrate",
                    "--kubeconfig=" + admin,
                    "--workspace=" + stage.provider,
                    "counters." + Workload.GROUP);
        }
    }

    /** It starts a kcp of its own. */
    void demo() throws IOException {
        for (String measure : List.of("`demo` until ready, in a new home", "`demo` until ready, again")) {
            Path log = folder.resolve("demo.log");
            long start = System.nanoTime();
            try (Running demo = start(log, "demo", "--no-shell", "--backend=kcp", "--home=" + folder.resolve("demo"))) {
                awaitOutput(demo, log, "hotloop ready", 1);
                add(measure, start);
            }
        }
    }

    private void roots(Tenants tenants, Running host, List<String> workspaces) {
        String feature = "The `demo` feature, " + workspaces.size() + " roots: ";
        double requests = host.requests();
        figures.add("The `demo` feature, idle: threads", COLUMN, host.threads());
        DoubleAccumulator threads = new DoubleAccumulator(Math::max, 0);
        long start = System.nanoTime();
        Waiting.forEach(workspaces, Stage.WRITERS, in -> tenants.createSample(in, MarketBidder.class, "shop", "shop"));
        workspaces.forEach(in -> tenants.await(in, MarketBidder.class, "shop", root -> {
            threads.accumulate(host.threads());
            return Tenants.inPhase("Ready").test(root);
        }));
        add(feature + "until Ready", start);
        figures.add(feature + "most threads", COLUMN, threads.get());
        host.awaitQuiet();
        figures.add(feature + "requests", COLUMN, host.requests() - requests);
    }

    private void ctl(Path home, Running host) throws IOException {
        String at = "--home=" + home;
        for (int i = 0; i < QUICK_SAMPLES; i++) {
            time("`ctl controllers`", "ctl", at, "controllers");
        }
        for (int i = 0; i < SAMPLES; i++) {
            Path jar = Built.copyWith(built.bundle("compose"), folder.resolve("compose-" + i + ".jar"), "version-" + i);
            time("`ctl deploy` of compose", "ctl", at, "deploy", jar.toString());
            host.awaitQuiet();
            time("`ctl rollback`", "ctl", at, "rollback", "compose");
            host.awaitQuiet();
        }
    }

    private void dev(Running host, String... command) throws IOException {
        for (int i = 0; i < SAMPLES; i++) {
            time("`new`", "new", "greeting" + i);
        }
        Path source = folder.resolve("greeting0/src/main/java/com/example/greeting0/Greeting0Controller.java");
        String code = Files.readString(source);
        Path log = folder.resolve("dev.log");
        long start = System.nanoTime();
        try (Running dev = start(log, command)) {
            awaitOutput(dev, log, "running the new code", 1);
            add("`dev`, until the first version runs", start);
            for (int save = 1; save <= QUICK_SAMPLES; save++) {
                host.awaitQuiet();
                start = System.nanoTime();
                Files.writeString(source, code.replace("Hello", "Hello " + save));
                awaitOutput(dev, log, "running the new code", 1 + save);
                add("A save in `dev`", start);
            }
        }
    }

    private void time(String measure, String... words) throws IOException {
        long start = System.nanoTime();
        Contender.run(built.hotloop(words).directory(folder.toFile()));
        add(measure, start);
    }

    private void add(String measure, long start) {
        figures.add(measure + ", ms", COLUMN, Waiting.millisSince(start));
    }

    private Running start(Path log, String... words) throws IOException {
        return new Running(
                built.hotloop(words)
                        .directory(folder.toFile())
                        .redirectOutput(log.toFile())
                        .start(),
                0,
                0);
    }

    private static void awaitOutput(Running command, Path log, String text, int times) {
        Waiting.until("`" + text + "` in " + log, Duration.ofMillis(10), () -> {
            command.requireAlive();
            try (Stream<String> lines = Files.lines(log)) {
                return lines.filter(line -> line.contains(text)).count() >= times;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static List<String> workspaces(ControlPlane plane, String name, int count) {
        List<String> paths =
                IntStream.range(0, count).mapToObj(i -> "root:" + name + i).toList();
        Waiting.forEach(paths, Stage.WRITERS, plane::createWorkspace);
        return paths;
    }

    private static String[] words(List<String> last, String... first) {
        return Stream.concat(Stream.of(first), last.stream()).toArray(String[]::new);
    }
}
