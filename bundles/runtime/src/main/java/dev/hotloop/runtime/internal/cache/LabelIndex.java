package dev.hotloop.runtime.internal.cache;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One cluster's keys by the values of the labels that have been asked for. Guarded by the store's lock. */
final class LabelIndex {
    /** A controller selects by a few labels. Past this many they may come from tenants, and are not indexed. */
    private static final int MOST_LABELS = 32;

    private final Map<String, Map<String, Set<Key>>> byLabel = new HashMap<>();
    /** Objects whose labels were not kept. */
    private final Set<Key> unknown = new HashSet<>();

    /** The keys of all objects that may have these labels, and perhaps more. */
    Set<Key> candidates(Map<String, String> labels, Map<Key, Stored> objects) {
        Collection<Key> fewest = objects.keySet();
        for (Map.Entry<String, String> label : labels.entrySet()) {
            Map<String, Set<Key>> byValue = indexOf(label.getKey(), objects);
            Collection<Key> keys = byValue == null ? fewest : byValue.getOrDefault(label.getValue(), Set.of());
            fewest = keys.size() < fewest.size() ? keys : fewest;
        }
        Set<Key> candidates = new HashSet<>(fewest);
        candidates.addAll(unknown);
        return candidates;
    }

    void add(Stored object) {
        byLabel.forEach((label, byValue) -> add(object, label, byValue));
    }

    void remove(Stored object) {
        unknown.remove(object.key());
        byLabel.forEach((label, byValue) -> {
            String value = object.label(label);
            Set<Key> keys = value == null ? null : byValue.get(value);
            if (keys != null && keys.remove(object.key()) && keys.isEmpty()) {
                byValue.remove(value);
            }
        });
    }

    private @Nullable Map<String, Set<Key>> indexOf(String label, Map<Key, Stored> objects) {
        if (!byLabel.containsKey(label) && byLabel.size() < MOST_LABELS) {
            Map<String, Set<Key>> byValue = new HashMap<>();
            objects.values().forEach(object -> add(object, label, byValue));
            byLabel.put(label, byValue);
        }
        return byLabel.get(label);
    }

    private void add(Stored object, String label, Map<String, Set<Key>> byValue) {
        String value = object.label(label);
        if (value != null) {
            byValue.computeIfAbsent(value, absent -> new HashSet<>(2)).add(object.key());
        } else if (!object.labelsKnown()) {
            unknown.add(object.key());
        }
    }
}
