package dev.hotloop.suite.faults;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.hotloop.testkit.FaultProxy;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * What the JVM holds while the hosts are idle, after a collection.
 *
 * @param watches the open ones, less those that the hosts report for their caches
 * @param descriptors the open sockets and files of the whole JVM
 * @param loaders of the controllers and of the runtime
 */
record Footprint(List<String> threads, long watches, long descriptors, long loaders, long heapMiB) {
    /** By how much each may grow. The test's own client and the kube backend's front share this JVM, and their pools vary. */
    record Allowance(int threads, int watches, int descriptors, int loaders, int heapMiB) {}

    private static final String NOT_THE_HOSTS =
            "fault-proxy|sandbox-.*|HttpClient-\\d+-Worker-.*|ForkJoinPool.*|process reaper.*|Keep-Alive-.*|CompletableFutureDelayScheduler|Attach Listener";

    static Footprint now(SoakHosts hosts) {
        hosts.proxies().forEach(FaultProxy::cutIdle);
        System.gc();
        return new Footprint(
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> !name.matches(NOT_THE_HOSTS))
                        .map(name -> name.replaceAll("\\d+", ""))
                        .sorted()
                        .toList(),
                hosts.unreportedWatches(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount(),
                hosts.liveLoaders(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
    }

    List<String> growthSince(Footprint start, Allowance spare) {
        List<String> findings = new ArrayList<>();
        if (threads.size() > start.threads.size() + spare.threads) {
            findings.add(
                    "threads: " + threads.size() + ", from " + start.threads.size() + "; new are " + newThreads(start));
        }
        if (watches > start.watches + spare.watches || descriptors > start.descriptors + spare.descriptors) {
            findings.add("sockets: " + this + ", from " + start);
        }
        if (loaders > start.loaders + spare.loaders) {
            findings.add("loaders: " + loaders + ", from " + start.loaders);
        }
        if (heapMiB > start.heapMiB + spare.heapMiB) {
            findings.add("heap: " + heapMiB + " MiB, from " + start.heapMiB);
        }
        return findings;
    }

    /** Without the numbers in their names. */
    List<String> newThreads(Footprint start) {
        List<String> added = new ArrayList<>(threads);
        start.threads.forEach(added::remove);
        return added;
    }

    @Override
    public String toString() {
        return threads.size() + " threads, " + watches + " watches beside the caches', " + descriptors
                + " descriptors, " + loaders + " loaders, " + heapMiB + " MiB";
    }
}
