package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Selector.Subject;
import dev.hotloop.runtime.Selector.Term;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One cluster's keys by the labels, namespace and owner that have been asked for. Guarded by the store's lock. */
final class MetadataIndex {
    /** A controller selects by a few labels. Past this many they may come from tenants, and are not indexed. */
    private static final int MOST_LABELS = 32;

    private record Attribute(Subject subject, String key) {}

    private final Map<Attribute, Map<String, Set<Key>>> byAttribute = new HashMap<>();
    /** Objects of which some attribute was not kept. */
    private final Set<Key> unknown = new LinkedHashSet<>();

    /** The keys of all objects that may match, and perhaps more: those of the term that the fewest meet. */
    Set<Key> candidates(Selector selector, Map<Key, Stored> objects) {
        Collection<Set<Key>> fewest = List.of(objects.keySet());
        for (Term term : selector.terms()) {
            // A namespace's index is as large as the cache, and would seldom beat that of an owner.
            boolean narrowEnough = term.subject() == Subject.FIELD && selects(selector, Subject.CONTROLLER);
            Map<String, Set<Key>> byValue =
                    term.negated() || narrowEnough || !Stored.isAboutMetadata(term) ? null : indexOf(term, objects);
            if (byValue != null) {
                Collection<Set<Key>> keys = term.values().isEmpty()
                        ? byValue.values()
                        : term.values().stream()
                                .map(value -> byValue.getOrDefault(value, Set.of()))
                                .toList();
                fewest = count(keys) < count(fewest) ? keys : fewest;
            }
        }
        Set<Key> candidates = new HashSet<>(unknown);
        fewest.forEach(candidates::addAll);
        return candidates;
    }

    void add(Stored object) {
        byAttribute.forEach((attribute, byValue) -> add(object, attribute, byValue));
    }

    void remove(Stored object) {
        unknown.remove(object.key());
        byAttribute.forEach((attribute, byValue) -> {
            String value = object.metadata(attribute.subject, attribute.key);
            Set<Key> keys = value == null ? null : byValue.get(value);
            if (keys != null && keys.remove(object.key()) && keys.isEmpty()) {
                byValue.remove(value);
            }
        });
    }

    private static boolean selects(Selector selector, Subject subject) {
        return selector.terms().stream().anyMatch(term -> term.subject() == subject);
    }

    private static long count(Collection<Set<Key>> keys) {
        return keys.stream().mapToLong(Set::size).sum();
    }

    private @Nullable Map<String, Set<Key>> indexOf(Term term, Map<Key, Stored> objects) {
        Attribute attribute = new Attribute(term.subject(), term.subject() == Subject.CONTROLLER ? "" : term.key());
        if (!byAttribute.containsKey(attribute)
                && (term.subject() != Subject.LABEL || byAttribute.size() < MOST_LABELS)) {
            Map<String, Set<Key>> byValue = new HashMap<>();
            objects.values().forEach(object -> add(object, attribute, byValue));
            byAttribute.put(attribute, byValue);
        }
        return byAttribute.get(attribute);
    }

    private void add(Stored object, Attribute attribute, Map<String, Set<Key>> byValue) {
        String value = object.metadata(attribute.subject, attribute.key);
        if (value != null) {
            byValue.computeIfAbsent(value, absent -> new HashSet<>(2)).add(object.key());
        } else if (!object.knows(attribute.subject)) {
            unknown.add(object.key());
        }
    }
}
