package dev.hotloop.suite.faults;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The CPU time of this JVM and of the servers that it has started, since the meter was made. */
final class CpuMeter {
    /** Keeps the last reading of a process that has ended. */
    private final Map<Long, Duration> byProcess = new HashMap<>();

    private final long began = System.nanoTime();
    private final long usedBefore = usedNanos();

    /** The mean number of cores in use. */
    double cores() {
        return (double) (usedNanos() - usedBefore) / (System.nanoTime() - began);
    }

    private long usedNanos() {
        Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .forEach(process ->
                        process.info().totalCpuDuration().ifPresent(used -> byProcess.put(process.pid(), used)));
        return byProcess.values().stream().mapToLong(Duration::toNanos).sum();
    }
}
