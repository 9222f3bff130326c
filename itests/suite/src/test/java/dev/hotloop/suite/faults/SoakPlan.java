package dev.hotloop.suite.faults;

import java.time.Duration;
import java.util.Map;

/**
 * The sizes of a soak.
 *
 * @param quiet tenants that make one change at a time, and must get its result before the next
 * @param busy tenants that change without waiting, and in the long form unbind
 * @param hostile tenants that the deck makes hang, stall, flood, grow and rebind
 * @param flood how many gadgets a flood has
 * @param hugeBytes how much the huge tenant stores
 * @param settings of the runtime on each host
 * @param pause of a tenant between its changes
 * @param patience how long any result may take. It tells a lost result from a late one, and is no bound on latency
 */
record SoakPlan(
        int hosts,
        int quiet,
        int busy,
        int hostile,
        int flood,
        long hugeBytes,
        Map<String, ?> settings,
        Duration pause,
        Duration patience,
        Footprint.Allowance allowance) {

    private static final long LARGEST_HEAP = 512L << 20;
    private static final Footprint.Allowance TIGHT = new Footprint.Allowance(0, 0, 16, 0, 16);

    /** Faults of a few seconds and megabytes reach these. */
    private static final Map<String, ?> SMALL_LIMITS =
            Map.of("requestSeconds", 3, "watchSeconds", 20, "drainSeconds", 2, "cacheMegabytes", 1);

    static SoakPlan brief(Duration patience) {
        return new SoakPlan(2, 1, 2, 1, 10, 2 << 20, SMALL_LIMITS, Duration.ofMillis(200), patience, TIGHT);
    }

    /** One host and one quiet tenant, for a planted bug. */
    static SoakPlan smallest(int hostile, Duration patience) {
        return new SoakPlan(1, 1, 0, hostile, 0, 0, SMALL_LIMITS, Duration.ofMillis(200), patience, TIGHT);
    }

    /**
     * With default settings, except that the two hosts share one heap, so each gets half the default cache. Their two
     * copies of the huge tenant would not fit the heap. A heap that is not capped counts as 64 MiB.
     */
    static SoakPlan full(long heapBytes) {
        long heap = heapBytes > LARGEST_HEAP ? 64 << 20 : heapBytes;
        return new SoakPlan(
                2,
                3,
                7,
                10,
                60,
                heap * 6 / 10,
                Map.of("cacheMegabytes", (heap / 6) >> 20),
                Duration.ofSeconds(1),
                Duration.ofMinutes(6),
                new Footprint.Allowance(24, 2, 64, 4, 32));
    }

    static void requireCapped(long heapBytes) {
        if (heapBytes > LARGEST_HEAP) {
            throw new AssertionError("A long soak needs a heap of at most " + (LARGEST_HEAP >> 20) + " MiB, not "
                    + (heapBytes >> 20) + ". Pass -Dtest.jvm='-XX:+UseSerialGC -Xmx256m -XX:+ExitOnOutOfMemoryError'.");
        }
    }
}
