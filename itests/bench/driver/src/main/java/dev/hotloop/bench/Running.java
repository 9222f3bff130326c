package dev.hotloop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A contender's process, as Linux and its own metrics show it. Closing it sends SIGTERM and waits. */
record Running(Process process, int metricsPort, int pprofPort) implements AutoCloseable {
    private static final Duration QUIET_FOR = Duration.ofSeconds(1);
    private static final double QUIET_MILLIS = 20;

    double cpuMillis() {
        return (double) process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("The contender has ended; see its log"))
                .toMillis();
    }

    double residentMib() {
        return status("VmRSS") / 1024;
    }

    double threads() {
        return status("Threads");
    }

    double sockets() {
        try (Stream<Path> open = Files.list(proc("fd"))) {
            return (double) open.filter(Running::isSocket).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The sum of the series that have that label; zero until it serves its metrics. */
    double metric(String name, String label) {
        return sum(get(metricsPort, "/metrics").lines(), name, label);
    }

    static double sum(Stream<String> metrics, String name, String label) {
        return metrics.filter(
                        line -> (line.startsWith(name + "{") || line.startsWith(name + " ")) && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    /** Those that succeeded. */
    double reconciles() {
        return metric("controller_runtime_reconcile_total", "result=\"success\"");
    }

    /** Those that it has sent to API servers. */
    double requests() {
        return metric("rest_client_requests_total", "");
    }

    /** The reconciles that run now. */
    double active() {
        return metric("controller_runtime_active_workers", "");
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The process has ended; see its log");
        }
    }

    /** Returns when it has used next to no CPU for a second. */
    void awaitQuiet() {
        AtomicReference<Double> before = new AtomicReference<>(Double.NEGATIVE_INFINITY);
        Waiting.until("the contender to go quiet", QUIET_FOR, () -> {
            double now = cpuMillis();
            return now - before.getAndSet(now) <= QUIET_MILLIS;
        });
    }

    String get(int port, String path) {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (ConnectException e) {
            requireAlive();
            return "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static double find(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.find()) {
            throw new IllegalStateException("Nothing matches " + pattern + " in: " + text);
        }
        return Double.parseDouble(matcher.group(1));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private double status(String field) {
        try {
            return find(field + ":\\s+(\\d+)", Files.readString(proc("status")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path proc(String file) {
        return Path.of("/proc", String.valueOf(process.pid()), file);
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
