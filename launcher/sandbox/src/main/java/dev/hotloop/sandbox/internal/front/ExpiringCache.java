package dev.hotloop.sandbox.internal.front;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Remembers answers for at most a given time, by forgetting all at once. Absence is never remembered. Thread-safe. */
final class ExpiringCache<K, V> {
    private final long periodNanos;
    private final LongSupplier nanoTime;
    private Map<K, V> known = new ConcurrentHashMap<>();
    private long since;

    ExpiringCache(Duration period, LongSupplier nanoTime) {
        this.periodNanos = period.toNanos();
        this.nanoTime = nanoTime;
        this.since = nanoTime.getAsLong();
    }

    Optional<V> get(K key, Function<K, Optional<V>> lookup) {
        Map<K, V> current = current();
        Optional<V> value = Optional.ofNullable(current.get(key)).or(() -> lookup.apply(key));
        value.ifPresent(found -> current.put(key, found));
        return value;
    }

    private synchronized Map<K, V> current() {
        long now = nanoTime.getAsLong();
        if (now - since >= periodNanos) {
            known = new ConcurrentHashMap<>();
            since = now;
        }
        return known;
    }
}
