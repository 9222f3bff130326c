package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One way of running the benchmark's controller. */
sealed interface Contender {
    /**
     * @param workers on Hotloop, 0 stands for the default
     * @param tag what the controller writes beside the number
     */
    record Job(int workers, String tag) {}

    /** How many new versions there are. */
    int VERSIONS = 3;

    String name();

    Running start(Job job) throws IOException;

    /** Puts a new version in place of the running one, as its users would. */
    default Running replace(Running old, Job job, int version) throws IOException {
        old.close();
        return start(job);
    }

    /** Collects the garbage, so measure the resident memory first. */
    default double liveHeapBytes(Running running) throws IOException {
        String pid = String.valueOf(running.process().pid());
        return Running.find("Total\\s+\\d+\\s+(\\d+)", run(jdk("jcmd"), pid, "GC.class_histogram"));
    }

    /** The unpacked distribution, with the controller's bundle deployed. */
    record Hotloop(String name, Built built, Path home, Path kubeconfig, String provider, String writeRoute)
            implements Contender {
        @Override
        public Running start(Job job) throws IOException {
            int port = freePort();
            Path etc = Files.createDirectories(home.resolve("etc"));
            Files.writeString(etc.resolve("hotloop.observability.cfg"), "port = " + port);
            Files.writeString(etc.resolve("hotloop.runtime.cfg"), "writeRoute = " + writeRoute);
            // Listing a million objects takes longer than a deploy waits by default.
            Files.writeString(etc.resolve("hotloop.deployer.cfg"), "startSeconds = 300");
            if (Files.notExists(home.resolve("deploy"))) {
                Path deploy = Files.createDirectories(home.resolve("deploy"));
                Files.copy(built.bundle(), deploy.resolve("counter.jar"), StandardCopyOption.REPLACE_EXISTING);
            }
            List<String> command = List.of(
                    built.hotloop().toString(),
                    "run",
                    "--no-shell",
                    "--feature=base",
                    "--home=" + home,
                    "--workspace=" + provider);
            return launch(command, kubeconfig, job, port, 0);
        }

        @Override
        public Running replace(Running old, Job job, int version) throws IOException {
            ctl("deploy", jar(version).toString());
            return old;
        }

        /** Does what only the first start does: deploy the bundle, and have the classes of host and shell archived. */
        void install(Job job) throws IOException {
            for (int version = 0; version < VERSIONS; version++) {
                // The same jar again would be spared the probation.
                try (FileSystem jar = FileSystems.newFileSystem(Files.copy(built.bundle(), jar(version)))) {
                    Files.writeString(jar.getPath("version.txt"), String.valueOf(version));
                }
            }
            try (Running running = start(job)) {
                Waiting.until("a reconcile", Duration.ofMillis(200), () -> running.reconciles() > 0);
                ctl("controllers", "-ojson");
            }
            Waiting.until(
                    "the class data",
                    Duration.ofMillis(200),
                    () -> ProcessHandle.allProcesses()
                            .flatMap(process -> process.info().commandLine().stream())
                            .noneMatch(line -> line.contains("dev.hotloop.cli.ClassDataTraining")));
        }

        void ctl(String... words) throws IOException {
            run(Stream.concat(Stream.of(built.hotloop().toString(), "ctl", "--home=" + home), Stream.of(words))
                    .toArray(String[]::new));
        }

        Path jar(int version) {
            return home.resolveSibling(home.getFileName() + "-" + version + ".jar");
        }
    }

    record Go(Built built, Path kubeconfig) implements Contender {
        @Override
        public String name() {
            return "Go peer";
        }

        @Override
        public Running start(Job job) throws IOException {
            return launch(List.of(built.goPeer().toString()), kubeconfig, job, freePort(), freePort());
        }

        @Override
        public double liveHeapBytes(Running running) {
            return Running.find(
                    "# HeapAlloc = (\\d+)", running.get(running.pprofPort(), "/debug/pprof/heap?gc=1&debug=1"));
        }
    }

    /** @param kubeconfig points at the one workspace that it serves */
    record Josdk(Built built, Path kubeconfig) implements Contender {
        @Override
        public String name() {
            return "Java Operator SDK";
        }

        @Override
        public Running start(Job job) throws IOException {
            String main = "dev.hotloop.bench.josdk.CounterReconciler";
            return launch(List.of(jdk("java"), "-cp", built.josdkClassPath(), main), kubeconfig, job, 0, 0);
        }
    }

    private static Running launch(List<String> command, Path kubeconfig, Job job, int metrics, int pprof)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        kubeconfig.resolveSibling("contenders.log").toFile()));
        builder.environment()
                .putAll(Map.of(
                        "KUBECONFIG",
                        kubeconfig.toString(),
                        "BENCH_WORKERS",
                        String.valueOf(job.workers),
                        "BENCH_TAG",
                        job.tag,
                        "BENCH_METRICS",
                        "127.0.0.1:" + metrics,
                        "BENCH_PPROF",
                        "127.0.0.1:" + pprof));
        return new Running(builder.start(), metrics, pprof);
    }

    static String jdk(String tool) {
        return Path.of(System.getProperty("java.home"), "bin", tool).toString();
    }

    /** Runs a command to its end, and returns its output. */
    static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + output);
        }
        return output;
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
