package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** One way of running a workload. */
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

    /** Does what only the first start does. */
    default void install(Job job) throws IOException {}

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

    /**
     * The unpacked distribution, with the controller's bundle deployed.
     *
     * @param setting a line of the runtime's settings, or nothing
     */
    record Hotloop(
            String name, Built built, Workload workload, Path home, Path kubeconfig, String provider, String setting)
            implements Contender {
        static final String NAME = "Hotloop";

        /** In the same home, since a host serves only the jar that was last deployed for its provider. */
        Hotloop with(String otherName, String otherSetting) {
            return new Hotloop(otherName, built, workload, home, kubeconfig, provider, otherSetting);
        }

        @Override
        public Running start(Job job) throws IOException {
            int port = freePort();
            Host.configure(home, "observability", "port = " + port);
            Host.configure(home, "runtime", setting);
            if (Files.notExists(home.resolve("deploy"))) {
                Path deploy = Files.createDirectories(home.resolve("deploy"));
                Files.copy(built.bundle(workload), deploy.resolve(workload.id + ".jar"));
            }
            ProcessBuilder command =
                    built.hotloop("run", "--no-shell", "--feature=base", "--home=" + home, "--workspace=" + provider);
            return launch(command, kubeconfig, job, port, 0);
        }

        @Override
        public Running replace(Running old, Job job, int version) throws IOException {
            run(ctl("deploy", jar(version).toString()));
            return old;
        }

        /** Deploys the bundle, makes its new versions, and has the classes of host and shell archived. */
        @Override
        public void install(Job job) throws IOException {
            for (int version = 0; version < VERSIONS; version++) {
                Built.copyWith(built.bundle(workload), jar(version), "version-" + version);
            }
            try (Running running = start(job)) {
                Waiting.until("a reconcile", Duration.ofMillis(200), () -> running.reconciles() > 0);
                run(ctl("controllers"));
            }
            built.awaitClassArchive();
        }

        ProcessBuilder ctl(String... words) {
            return built.hotloop(Stream.concat(Stream.of("ctl", "--home=" + home), Stream.of(words))
                    .toArray(String[]::new));
        }

        Path jar(int version) {
            return home.resolveSibling(home.getFileName() + "-" + version + ".jar");
        }
    }

    /** @param elects whether it waits to be the leader */
    record Go(Built built, Workload workload, Path kubeconfig, boolean elects) implements Contender {
        static final String NAME = "Go peer";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public Running start(Job job) throws IOException {
            ProcessBuilder command = new ProcessBuilder(built.goPeer().toString());
            command.environment().putAll(Map.of("BENCH_WORKLOAD", workload.id, "BENCH_ELECTS", String.valueOf(elects)));
            return launch(command, kubeconfig, job, freePort(), freePort());
        }

        /** Starts a second replica, and stops the leader when the standby is warm: it has queued every object. */
        Running handOver(Running leader, Job job, int objects) throws IOException {
            Running standby = start(job);
            Waiting.until(
                    "the standby to be warm",
                    Duration.ofMillis(100),
                    () -> standby.metric("workqueue_depth", "") >= objects - job.workers);
            if (standby.reconciles() > 0) {
                throw new IllegalStateException("The standby has reconciled beside the leader");
            }
            leader.close();
            return standby;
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
            return launch(new ProcessBuilder(jdk("java"), "-cp", built.josdkClassPath(), main), kubeconfig, job, 0, 0);
        }
    }

    private static Running launch(ProcessBuilder builder, Path kubeconfig, Job job, int metrics, int pprof)
            throws IOException {
        builder.redirectErrorStream(true)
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
        return run(new ProcessBuilder(command));
    }

    static String run(ProcessBuilder command) throws IOException {
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command.command()) + " failed: " + output);
        }
        return output;
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
