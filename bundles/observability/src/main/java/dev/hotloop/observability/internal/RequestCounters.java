package dev.hotloop.observability.internal;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts the requests to API servers. Thread-safe. */
final class RequestCounters {
    /** Shards come and go, and their series would stay. Servers beyond this many share one name. */
    static final int MAX_HOSTS = 32;

    record Target(String method, String host) {}

    /** @param statuses with 0 for no answer */
    record Counts(Map<Integer, LongAdder> statuses, DurationHistogram took) {
        Counts() {
            this(
                    new ConcurrentHashMap<>(),
                    new DurationHistogram(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60));
        }

        void add(int status, Duration time) {
            statuses.computeIfAbsent(status, absent -> new LongAdder()).increment();
            took.add(time);
        }
    }

    private final Set<String> hosts = ConcurrentHashMap.newKeySet();
    private final Map<Target, Counts> counts = new ConcurrentHashMap<>();

    void add(String method, String host, int status, Duration took) {
        Target target = new Target(method, hosts.contains(host) || admit(host) ? host : "other");
        counts.computeIfAbsent(target, absent -> new Counts()).add(status, took);
    }

    Map<Target, Counts> all() {
        return Map.copyOf(counts);
    }

    private synchronized boolean admit(String host) {
        if (hosts.size() < MAX_HOSTS) {
            hosts.add(host);
        }
        return hosts.contains(host);
    }
}
