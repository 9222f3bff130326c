package dev.hotloop.runtime.internal.cache;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * One cluster's keys by the values that a bundle's function gave for them. It holds only text, and never calls the
 * function: a change marks the key as unindexed, and the next lookup works its values out with no lock held. Guarded
 * by the store's lock.
 */
final class FunctionIndex {
    /** The values come from tenants and are outside the budget. Those of a larger object are worked out each time. */
    private static final int MOST_BYTES = 16 << 10;

    private static final int OVERHEAD = 100;

    private final Map<Key, Set<String>> valuesOf = new HashMap<>();
    private final Map<String, Set<Key>> byValue = new HashMap<>();
    /** Linked, so that going through it costs its size, and not the size that it once had. */
    private final Set<Key> unindexed = new LinkedHashSet<>();

    Set<Key> withValue(String value) {
        return byValue.getOrDefault(value, Set.of());
    }

    Set<Key> unindexed() {
        return unindexed;
    }

    void changed(Key key, boolean exists) {
        Set<String> values = valuesOf.remove(key);
        for (String value : values == null ? Set.<String>of() : values) {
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
        long bytes =
                values.stream().mapToLong(value -> value.length() + OVERHEAD).sum();
        if (bytes <= MOST_BYTES && unindexed.remove(key) && !values.isEmpty()) {
            valuesOf.put(key, values);
            values.forEach(value ->
                    byValue.computeIfAbsent(value, absent -> new HashSet<>(2)).add(key));
        }
    }
}
