package dev.hotloop.runtime.internal.cache;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One cluster's keys by the values that a bundle's function gave for them. It holds only text, and never calls the
 * function: a change marks the key as unindexed, and the next lookup works its values out with no lock held. Guarded
 * by the store's lock.
 */
final class FunctionIndex {
    /**
     * The values come from tenants and are outside the budget, so they may take this much, and {@link #BYTES_EACH} for
     * each object. Those that do not fit are worked out each time.
     */
    private static final int SPARE_BYTES = 4 << 20;

    private static final int BYTES_EACH = 256;
    private static final int OVERHEAD = 100;

    private final Map<Key, Set<String>> valuesOf = new HashMap<>();
    private final Map<String, Set<Key>> byValue = new HashMap<>();
    /** Linked, so that going through it costs its size, and not the size that it once had. */
    private final Set<Key> unindexed = new LinkedHashSet<>();

    private long bytes;

    Set<Key> withValue(String value) {
        return byValue.getOrDefault(value, Set.of());
    }

    Set<Key> unindexed() {
        return unindexed;
    }

    void changed(Key key, boolean exists) {
        Set<String> values = Objects.requireNonNullElse(valuesOf.remove(key), Set.of());
        bytes -= bytesOf(values);
        for (String value : values) {
            Set<Key> keys = byValue.get(value);
            if (keys != null && keys.remove(key) && keys.isEmpty()) {
                byValue.remove(value);
            }
        }
        if (exists) {
            unindexed.add(key);
        } else {
            unindexed.remove(key);
        }
    }

    /** @param values of the key's present state */
    void put(Key key, Set<String> values) {
        long after = bytes + bytesOf(values);
        boolean fits = after <= SPARE_BYTES + (valuesOf.size() + 1L) * BYTES_EACH;
        if ((fits || values.isEmpty()) && unindexed.remove(key) && !values.isEmpty()) {
            bytes = after;
            valuesOf.put(key, values);
            values.forEach(value ->
                    byValue.computeIfAbsent(value, absent -> new HashSet<>(2)).add(key));
        }
    }

    private static long bytesOf(Set<String> values) {
        return values.stream().mapToLong(value -> value.length() + OVERHEAD).sum();
    }
}
