package dev.hotloop.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.sandbox.SandboxException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * One server process, logging to {@code NAME.log} in the sandbox's directory.
 *
 * <p>Beside it runs a watchdog: a shell that reads a pipe from this JVM and kills the server when the pipe closes. So
 * even a JVM that is killed outright leaves nothing behind.
 */
public final class ServerProcess implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final int LOG_TAIL_BYTES = 4096;
    private static final int QUOTE_LENGTH = 300;

    private final String name;
    private final Process process;
    private final Process watchdog;
    private final Path log;

    private final Duration grace;
    private volatile boolean stopping;

    private ServerProcess(String name, Process process, Path log, Duration grace) throws IOException {
        this.name = name;
        this.process = process;
        this.log = log;
        this.grace = grace;

        this.watchdog = inOwnSession(List.of("/bin/sh", "-c", "trap '' INT HUP; read _; kill -9 " + process.pid()))
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    /**
     * Starts a server. The caller must close it.
     *
     * @param grace how long it gets to stop by itself before it is killed; zero for one that holds no state
     * @param lifetime is told if the server ends by itself
     */
    public static ServerProcess start(
            String name, List<String> command, Duration grace, SandboxDirectory directory, Lifetime lifetime)
            throws IOException {
        Path log = directory.path().resolve(name + ".log");
        ProcessBuilder builder =
                inOwnSession(command).directory(directory.path().toFile()).redirectOutput(log.toFile());
        // etcd refuses to start when a variable names a setting that a flag names too.
        builder.environment().keySet().removeIf(variable -> variable.startsWith("ETCD_"));
        Process process = builder.start();
        try {
            ServerProcess child = new ServerProcess(name, process, log, grace);
            var unused = process.onExit().thenRun(() -> child.ended(lifetime));
            return child;
        } catch (IOException e) {
            process.destroyForcibly().onExit().join();
            throw e;
        }
    }

    /** Keeps the terminal's Ctrl-C from the servers where possible, so that they stop in order, after their clients. */
    private static ProcessBuilder inOwnSession(List<String> command) {
        List<String> line = new ArrayList<>();
        new UserEnvironment(System.getenv()).onPath("setsid").ifPresent(setsid -> line.add(setsid.toString()));
        line.addAll(command);
        return new ProcessBuilder(line).redirectErrorStream(true);
    }

    private void ended(Lifetime lifetime) {
        watchdog.destroyForcibly();
        if (!stopping) {
            lifetime.fail(exitMessage());
        }
    }

    /** Polls until the condition holds, and fails as soon as the server ends. */
    public void await(BooleanSupplier ready) throws InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!ready.getAsBoolean()) {
            process.waitFor(200, TimeUnit.MILLISECONDS);
            requireRunning();
            if (System.nanoTime() - deadline > 0) {
                throw new SandboxException(
                        name + " was not ready after " + START_LIMIT.toMinutes() + " minutes; see " + log);
            }
        }
    }

    /** Throws if the server has ended, saying why. */
    public void requireRunning() {
        if (!process.isAlive()) {
            throw new SandboxException(stopping ? "the sandbox has been stopped" : exitMessage());
        }
    }

    private String exitMessage() {
        return name + " ended with status " + process.exitValue() + " (" + lastLineOf(log) + "); see " + log;
    }

    /** The last line of a log, short enough to quote in an error. */
    public static String lastLineOf(Path log) {
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(file.length(), LOG_TAIL_BYTES)];
            file.seek(file.length() - tail.length);
            file.readFully(tail);
            String text = new String(tail, UTF_8).strip();
            String line = text.substring(text.lastIndexOf('\n') + 1).strip();
            return line.isEmpty() ? "no output" : line.substring(0, Math.min(line.length(), QUOTE_LENGTH));
        } catch (IOException e) {
            return "no log";
        }
    }

    /** Returns when the process is gone, even on an interrupted thread. */
    @Override
    public void close() {
        stopping = true;
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        process.destroyForcibly().onExit().join();
        watchdog.destroyForcibly().onExit().join();
    }
}
