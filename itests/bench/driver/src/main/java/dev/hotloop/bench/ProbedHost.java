package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A host that runs one controller's bundle and the probe, whose commands {@code dev.hotloop.bench.probe.Probe} lists. */
final class ProbedHost implements AutoCloseable {
    final String bundle;
    final Running running;
    private final Socket probe;
    private final BufferedReader answers;
    private final PrintWriter commands;

    ProbedHost(Built built, Path home, Path kubeconfig, String bundle, List<String> workspaces) throws IOException {
        this.bundle = bundle;
        Path deploy = Files.createDirectories(home.resolve("deploy"));
        Files.copy(built.bundle(bundle), deploy.resolve(bundle + ".jar"));
        Files.copy(built.probe(), deploy.resolve("probe.jar"));
        try (ServerSocket driver = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Map<String, String> environment = new HashMap<>(Host.STEADY);
            environment.put("BENCH_DRIVER", String.valueOf(driver.getLocalPort()));
            environment.put("BENCH_WORKSPACES", String.join(",", workspaces));
            Host.configure(home, "deployer", "probationSeconds = 0");
            running = Host.start(built, home, kubeconfig, "base", environment);
            driver.setSoTimeout((int) Waiting.PATIENCE.toMillis());
            probe = driver.accept();
        }
        probe.setTcpNoDelay(true);
        answers = new BufferedReader(new InputStreamReader(probe.getInputStream(), UTF_8));
        commands = new PrintWriter(probe.getOutputStream(), true, UTF_8);
    }

    String ask(String command) {
        commands.println(command);
        try {
            return Objects.requireNonNull(answers.readLine(), "The host has ended; see its log");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @throws IllegalStateException unless the command succeeds, and a pass finds its object settled */
    void run(String command) {
        String answer = ask(command);
        if (!succeeded(answer)) {
            throw new IllegalStateException("`" + command + "` gave: " + answer);
        }
    }

    static boolean succeeded(String answer) {
        return answer.equals("DONE") || answer.equals("REFRESH");
    }

    /**
     * The CPU time of each live thread in nanoseconds, by its id, less those of the probe and the JIT compiler. The
     * process's total would include ended threads, but Linux gives it only in steps of 10 ms.
     */
    Map<String, Long> cpu() {
        Map<String, Long> byThread = new HashMap<>();
        try (Stream<Path> threads =
                Files.list(Path.of("/proc", String.valueOf(running.process().pid()), "task"))) {
            threads.forEach(thread -> addCpu(thread, byThread));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return byThread;
    }

    double cpuMicrosSince(Map<String, Long> before) {
        return cpu().entrySet().stream()
                        .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                        .sum()
                / 1e3;
    }

    @Override
    public void close() throws IOException {
        running.close();
        probe.close();
    }

    private static void addCpu(Path thread, Map<String, Long> byThread) {
        try {
            if (!Files.readString(thread.resolve("comm")).matches("(?s)(bench-probe|C[12] Compiler|Sweeper).*")) {
                String nanos = Files.readString(thread.resolve("schedstat")).split(" ", 2)[0];
                byThread.put(thread.getFileName().toString(), Long.parseLong(nanos));
            }
        } catch (IOException e) {
            // A thread may end between the listing and the reading.
            if (Files.exists(thread)) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
