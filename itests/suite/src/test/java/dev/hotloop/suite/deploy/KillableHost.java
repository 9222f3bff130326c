package dev.hotloop.suite.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A host in a process of its own, with a small heap and a short Lease. It can be started again in the same home. */
final class KillableHost implements AutoCloseable {
    final Operator operator;

    private final Path folder;
    private final Path kubeconfig;
    private final String provider;
    private Program program;

    KillableHost(Path folder, Path kubeconfig, Object provider) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.kubeconfig = kubeconfig;
        this.provider = provider.toString();
        this.operator = new Operator(folder.resolve("home"));
        Path etc = Files.createDirectories(operator.home().resolve("etc"));
        Files.writeString(etc.resolve("hotloop.runtime.cfg"), "leaseSeconds = 6\ndrainSeconds = 1\n");
        start();
    }

    /** Does not wait. */
    void start() throws IOException {
        program = Program.start(
                folder,
                Map.of("HOTLOOP_JAVA_OPTS", "-Xmx160m -XX:TieredStopAtLevel=1"),
                Program.HOTLOOP,
                "run",
                "--no-shell",
                "--feature=base",
                "--home=" + operator.home(),
                "--kubeconfig=" + kubeconfig,
                "--workspace=" + provider);
    }

    void awaitReady() {
        program.awaitOutput("hotloop ready");
    }

    boolean isAlive() {
        return program.process().isAlive();
    }

    void kill() throws InterruptedException {
        program.kill();
    }

    /** The label of the main version. */
    String version() {
        return operator.controller("stamper").path("version").asString().replaceAll("^1.0.0.|\\+.*", "");
    }

    /** A stop would only take longer. */
    @Override
    public void close() throws InterruptedException {
        kill();
    }
}
