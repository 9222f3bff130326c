package dev.hotloop.runtime.internal.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;

import dev.hotloop.runtime.admin.Diagnostics;
import dev.hotloop.runtime.admin.Diagnostics.Leak;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds what retired versions have left behind. It keeps no thread, and class loaders only weakly. Thread-safe. */
public final class LeakTracker {
    /** How long a retired version's threads get to end. */
    static final Duration GRACE = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(LeakTracker.class);
    /** The status page asks every second, and reading a thread's stack pauses that thread. */
    private static final Duration RESCAN = Duration.ofSeconds(5);

    private final LongSupplier nanos;
    /** By bundle id, the id of the first thread made after its start began. */
    private final Map<Long, Long> firstThreads = new HashMap<>();

    private final List<TrackedVersion> versions = new ArrayList<>();
    private long scannedAt;

    public LeakTracker(LongSupplier nanos) {
        this.nanos = nanos;
        this.scannedAt = nanos.getAsLong();
    }

    /** Call this before any of the bundle's code runs. */
    public synchronized void starting(long bundleId, String bundle) {
        long next = TrackedVersion.nextThreadId();
        firstThreads.putIfAbsent(bundleId, next);
        versions.stream()
                .filter(other -> other.bundle.equals(bundle) && (other.bundleId != bundleId || other.isRetired()))
                .forEach(other -> other.succeededAt(next));
    }

    /** May be called again for the same loader. */
    public synchronized void track(long bundleId, String bundle, String version, ClassLoader loader) {
        if (versions.stream().noneMatch(known -> known.has(loader))) {
            long firstThread = firstThreads.getOrDefault(bundleId, Long.MAX_VALUE);
            versions.add(new TrackedVersion(bundleId, bundle, version, loader, firstThread));
        }
    }

    /** The framework has given up the bundle's class loader. */
    public synchronized void retire(long bundleId) {
        firstThreads.remove(bundleId);
        versions.stream()
                .filter(version -> version.bundleId == bundleId && !version.isRetired())
                .forEach(version -> version.retire(nanos.getAsLong() + GRACE.toNanos()));
    }

    /** To be called about once a second. It looks at threads only once for each retired version, for the log. */
    public synchronized void review() {
        versions.removeIf(TrackedVersion::isCollected);
        List<TrackedVersion> due = new ArrayList<>();
        for (TrackedVersion version : versions) {
            if (version.endGrace(nanos.getAsLong())) {
                due.add(version);
            }
            version.countCollections();
        }
        scan(due);
        due.stream()
                .filter(version -> !version.threadNames().isEmpty())
                .forEach(version -> LOG.warn(
                        "The retired version {} of {} left threads running: {}. `status` names them.",
                        version.version,
                        version.bundle,
                        version.threadNames().size()));
    }

    /** Runs the garbage collector if that settles whether a retired version's class loader has leaked. */
    public void collect() {
        for (int i = 0; i < TrackedVersion.COLLECTIONS && isUnsettled(); i++) {
            System.gc();
        }
    }

    private synchronized boolean isUnsettled() {
        review();
        return versions.stream().anyMatch(TrackedVersion::awaitsCollection);
    }

    public synchronized List<Leak> leaks() {
        review();
        List<TrackedVersion> overdue =
                versions.stream().filter(TrackedVersion::isOverdue).toList();
        if (nanos.getAsLong() - scannedAt >= RESCAN.toNanos()) {
            scannedAt = nanos.getAsLong();
            scan(overdue);
        }
        return overdue.stream().collect(groupingBy(each -> List.of(each.bundle, each.version))).values().stream()
                .map(LeakTracker::describe)
                .filter(leak -> leak.threads() > 0 || leak.classLoaders() > 0)
                .sorted(Comparator.comparingInt(Leak::threads)
                        .reversed()
                        .thenComparing(Leak::bundle)
                        .thenComparing(Leak::version))
                .limit(Diagnostics.TOP)
                .toList();
    }

    private void scan(List<TrackedVersion> retired) {
        if (!retired.isEmpty()) {
            List<Thread> threads = allThreads();
            retired.forEach(version -> version.findThreads(threads, versions));
        }
    }

    /** Unlike {@link Thread#getAllStackTraces}, this pauses nothing. */
    private static List<Thread> allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    private static Leak describe(List<TrackedVersion> copies) {
        List<String> names =
                copies.stream().flatMap(copy -> copy.threadNames().stream()).toList();
        Map<String, Integer> commonest = new LinkedHashMap<>();
        names.stream()
                .collect(groupingBy(name -> name.replaceAll("\\d+", "N"), summingInt(name -> 1)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(Diagnostics.TOP)
                .forEach(entry -> commonest.put(entry.getKey(), entry.getValue()));
        int loaders = (int) copies.stream().filter(TrackedVersion::loaderLeaked).count();
        return new Leak(copies.get(0).bundle, copies.get(0).version, names.size(), commonest, loaders);
    }
}
