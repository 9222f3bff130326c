package dev.hotloop.observability.internal;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The reconciles of each workspace in about the last minute. A workspace that is quiet takes no memory. Thread-safe. */
final class WorkspaceLoads {
    private static final int SECONDS = 60;

    record Load(String workspace, long reconciles, long errors) {
        Load plus(Load other) {
            return new Load(workspace, reconciles + other.reconciles, errors + other.errors);
        }
    }

    /** One map for each second, newest last. Guarded by this. */
    private final Deque<Map<String, Load>> past = new ArrayDeque<>();

    private volatile Map<String, Load> now = new ConcurrentHashMap<>();

    void add(String workspace, boolean failed) {
        now.merge(workspace, new Load(workspace, 1, failed ? 1 : 0), Load::plus);
    }

    synchronized void secondPassed() {
        past.addLast(now);
        now = new ConcurrentHashMap<>();
        if (past.size() > SECONDS) {
            past.removeFirst();
        }
    }

    synchronized List<Load> busiest(int limit) {
        Map<String, Load> total = new HashMap<>();
        past.forEach(second -> second.forEach((workspace, load) -> total.merge(workspace, load, Load::plus)));
        return total.values().stream()
                .sorted(Comparator.comparingLong(Load::reconciles).reversed().thenComparing(Load::workspace))
                .limit(limit)
                .toList();
    }
}
