package dev.hotloop.runtime.internal.conversion;

import dev.hotloop.runtime.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds which items of one list became which of another: by their keys, or else the equal ones and then the most alike. */
final class Matching {
    /** With more pairs to compare than this, items that differ are matched by position alone. */
    private static final long MOST_PAIRS = 100_000;

    private record Pair(int from, int to, int likeness) {}

    private Matching() {}

    /** From indexes of {@code one} to indexes of {@code other}. */
    static Map<Integer, Integer> of(JsonNode one, JsonNode other, List<String> keys) {
        Map<Object, Deque<Integer>> byIdentity = new HashMap<>();
        Set<Integer> free = new LinkedHashSet<>();
        for (int to = 0; other.isArray() && to < other.size(); to++) {
            byIdentity
                    .computeIfAbsent(identity(other.path(to), keys), same -> new ArrayDeque<>())
                    .add(to);
            free.add(to);
        }
        Map<Integer, Integer> matched = new HashMap<>();
        List<Integer> left = new ArrayList<>();
        for (int from = 0; one.isArray() && from < one.size(); from++) {
            Deque<Integer> same = byIdentity.get(identity(one.path(from), keys));
            if (same != null && !same.isEmpty()) {
                int to = same.remove();
                matched.put(from, to);
                free.remove(to);
            } else if (keys.isEmpty()) {
                left.add(from);
            }
        }
        boolean few = (long) left.size() * free.size() <= MOST_PAIRS;
        List<Pair> pairs = new ArrayList<>();
        for (int from : left) {
            for (int to : few ? free : Set.of(from)) {
                int likeness = 2 * equalFields(one.path(from), other.path(to)) + (from == to ? 1 : 0);
                if (likeness > 0) {
                    pairs.add(new Pair(from, to, likeness));
                }
            }
        }
        pairs.sort(Comparator.comparingInt(Pair::likeness).reversed());
        for (Pair pair : pairs) {
            if (!matched.containsKey(pair.from) && free.remove(pair.to)) {
                matched.put(pair.from, pair.to);
            }
        }
        return matched;
    }

    /** As text, since equal numbers can be nodes of different classes. */
    private static Object identity(JsonNode item, List<String> keys) {
        return keys.isEmpty()
                ? item.toString()
                : keys.stream().map(key -> item.path(key).toString()).toList();
    }

    private static int equalFields(JsonNode one, JsonNode other) {
        return (int) one.propertyStream()
                .filter(field -> Json.same(field.getValue(), other.path(field.getKey())))
                .count();
    }
}
