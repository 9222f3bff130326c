package dev.hotloop.suite.faults;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.hotloop.testkit.FaultProxy;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * What the JVM holds while the host is idle, after a collection.
 *
 * @param connections from the host to the server that are in use, which are its watches
 * @param descriptors the open sockets and files of the whole JVM
 * @param loaders of the controller and of the runtime
 */
record Footprint(List<String> threads, int connections, long descriptors, long loaders, long heapMiB) {
    /** The test's own client and the kube backend's front share this JVM, and their pools and caches vary. */
    private static final int SPARE_DESCRIPTORS = 16;

    private static final int SPARE_MIB = 16;
    private static final String NOT_THE_HOSTS =
            "fault-proxy|sandbox-.*|HttpClient-\\d+-Worker-.*|ForkJoinPool.*|process reaper.*|Keep-Alive-.*|CompletableFutureDelayScheduler|Attach Listener";

    static Footprint now(FaultProxy proxy, List<WeakReference<ClassLoader>> loaders) {
        proxy.cutIdle();
        System.gc();
        return new Footprint(
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> !name.matches(NOT_THE_HOSTS))
                        .sorted()
                        .toList(),
                proxy.open().size(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount(),
                loaders.stream().filter(loader -> !loader.refersTo(null)).count(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
    }

    List<String> growthSince(Footprint start) {
        List<String> findings = new ArrayList<>();
        if (threads.size() > start.threads.size()) {
            List<String> added = new ArrayList<>(threads);
            start.threads.forEach(added::remove);
            findings.add("threads: " + threads.size() + ", from " + start.threads.size() + "; new are " + added);
        }
        if (connections > start.connections || descriptors > start.descriptors + SPARE_DESCRIPTORS) {
            findings.add("sockets: " + this + ", from " + start);
        }
        if (loaders > start.loaders) {
            findings.add("loaders: " + loaders + ", from " + start.loaders);
        }
        if (heapMiB > start.heapMiB + SPARE_MIB) {
            findings.add("heap: " + heapMiB + " MiB, from " + start.heapMiB);
        }
        return findings;
    }

    @Override
    public String toString() {
        return threads.size() + " threads, " + connections + " connections, " + descriptors + " descriptors, " + loaders
                + " loaders, " + heapMiB + " MiB";
    }
}
