package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The measures on the replay server. A burst is over when the contender's own metrics have counted its every event. */
final class OnReplay {
    static final Contender.Job JOB = new Contender.Job(Stage.WRITERS, ReplayObjects.TAG);

    private static final Duration WARM_UP = Duration.ofSeconds(5);
    private static final Duration TIMED = Duration.ofSeconds(10);
    private static final Duration LONG_BURST = Duration.ofSeconds(2);
    private static final double MOST_MIB = 10 * 1024;

    /** The contender was ended to spare the machine. */
    private static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final ReplayServer server;
    private final Running running;
    private double expected;
    private int burst = 1_000;

    private OnReplay(ReplayServer server, Running running) {
        this.server = server;
        this.running = running;
    }

    /** @param safepoints where a JVM is to log its pauses, if they are measured */
    static void measure(ReplayServer server, Contender contender, Figures figures, @Nullable Path safepoints)
            throws IOException {
        String name = contender.name();
        long start = System.nanoTime();
        try (Running running = contender.start(JOB)) {
            OnReplay run = new OnReplay(server, running);
            if (safepoints != null) {
                run.logPauses(safepoints);
            }
            run.awaitReconciles(server.objects);
            figures.add("Start until every object is reconciled, s", name, Waiting.millisSince(start) / 1000);
            running.awaitQuiet();
            figures.add("Resident memory after the start, MiB", name, running.residentMib());
            // An object can be reconciled twice at the start.
            run.expected = running.reconciles();

            run.bursts(WARM_UP);
            double cpu = running.cpuMillis();
            start = System.nanoTime();
            int events = run.bursts(TIMED);
            figures.add("Events per second", name, events * 1000.0 / Waiting.millisSince(start));
            figures.add("CPU per event, µs", name, (running.cpuMillis() - cpu) * 1000 / events);

            running.awaitQuiet();
            figures.add("Resident memory after the events, MiB", name, running.residentMib());
            figures.add("Threads", name, running.threads());
            figures.add("Sockets", name, running.sockets());
            if (safepoints != null) {
                figures.add("The longest pause of the JVM, ms", name, longestPause(safepoints));
            }
            figures.add("Whole live heap per object, bytes", name, contender.liveHeapBytes(running) / server.objects);
        } catch (TooLarge e) {
            figures.add("Ended for taking too much memory, at MiB", name, MOST_MIB);
        }
        if (server.writes() > 0) {
            throw new IllegalStateException(name + " wrote, so it has misread an object");
        }
    }

    /** The log is switched on from outside, so that the host starts as it always does. */
    private void logPauses(Path file) throws IOException {
        Waiting.until(
                "the host's metrics",
                Duration.ofMillis(50),
                () -> !running.get(running.metricsPort(), "/metrics").isEmpty());
        String pid = String.valueOf(running.process().pid());
        Contender.run(
                Contender.jdk("jcmd"), pid, "VM.log", "output=" + file, "output_options=filecount=0", "what=safepoint");
    }

    private static double longestPause(Path log) throws IOException {
        return Pattern.compile("Total: (\\d+) ns")
                .matcher(Files.readString(log))
                .results()
                .mapToDouble(pause -> Long.parseLong(pause.group(1)) / 1e6)
                .max()
                .orElseThrow();
    }

    /**
     * One burst at a time, and none larger than the number of objects, so that no two events can merge. Bursts grow
     * until the wait for the metrics is lost in them. Returns how many events there were.
     */
    private int bursts(Duration atLeast) {
        int events = 0;
        for (long start = System.nanoTime(); Waiting.millisSince(start) < atLeast.toMillis(); ) {
            long burstStart = System.nanoTime();
            server.change(burst);
            awaitReconciles(burst);
            events += burst;
            if (Waiting.millisSince(burstStart) < LONG_BURST.toMillis()) {
                burst = Math.min(server.objects, 2 * burst);
            }
        }
        return events;
    }

    private void awaitReconciles(int more) {
        expected += more;
        Waiting.until("reconciles", Duration.ofMillis(100), () -> {
            if (running.residentMib() > MOST_MIB) {
                running.process().destroyForcibly();
                throw new TooLarge();
            }
            return running.reconciles() >= expected;
        });
    }
}
