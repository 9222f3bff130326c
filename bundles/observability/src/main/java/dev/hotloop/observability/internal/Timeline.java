package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.ControllerInfo;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the page's charts show: five minutes of samples, and the swaps among them. Times are in epoch milliseconds. Thread-safe. */
final class Timeline {
    static final int SAMPLES = 300;
    private static final int SWAPS = 200;

    /** The counts are running totals. */
    record Point(long reconciles, long errors, int queued) {}

    record Sample(long time, Map<String, Point> controllers) {}

    record Swap(long time, String controller, String version) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Deque<Swap> swaps = new ArrayDeque<>();

    synchronized void sample(Instant time, List<ControllerInfo> controllers) {
        Map<String, Point> points = new HashMap<>();
        controllers.forEach(
                each -> points.put(each.name(), new Point(each.reconciles(), each.errors(), each.queued())));
        append(samples, new Sample(time.toEpochMilli(), points), SAMPLES);
    }

    synchronized void swapped(Instant time, String controller, String version) {
        append(swaps, new Swap(time.toEpochMilli(), controller, version), SWAPS);
    }

    synchronized List<Sample> samplesAfter(long time) {
        return samples.stream().filter(sample -> sample.time > time).toList();
    }

    synchronized List<Swap> swaps() {
        return List.copyOf(swaps);
    }

    private static <T> void append(Deque<T> all, T latest, int most) {
        all.addLast(latest);
        if (all.size() > most) {
            all.removeFirst();
        }
    }
}
