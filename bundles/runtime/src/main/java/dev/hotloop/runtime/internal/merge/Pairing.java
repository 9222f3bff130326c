package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Says which item of one list each item of another stands for. The result has, for each item of the second list, an index
 * into the first, or {@link #NEW}. A list with keys goes by them; any other list goes by what its items have in common.
 */
final class Pairing {
    static final int NEW = -1;

    private interface Rule {
        /** @param samePlace whether the two have the same index, in lists of the same length */
        boolean pairs(int from, int to, boolean samePlace);
    }

    private Pairing() {}

    /** For a list before and after a change. */
    static int[] ofVersions(Schema schema, JsonNode before, JsonNode after) {
        return pair(schema, before, after, (from, to, samePlace) -> Json.same(before.get(from), after.get(to)));
    }

    /** For a stored list and the same list as a Java type reads it, which may lack fields or have another order. */
    static int[] ofView(Schema schema, JsonNode stored, JsonNode view) {
        return pair(
                schema,
                stored,
                view,
                (from, to, samePlace) -> samePlace && Overlap.of(stored.get(from), view.get(to)).different == 0);
    }

    private static int[] pair(Schema schema, JsonNode first, JsonNode second, Rule surest) {
        if (schema.mergesItems(first)) {
            List<String> firstSteps = first.valueStream().map(schema::step).toList();
            List<String> secondSteps = second.valueStream().map(schema::step).toList();
            return pair(
                    first,
                    second,
                    List.of((from, to, samePlace) -> firstSteps.get(from).equals(secondSteps.get(to))));
        }
        Rule agrees = (from, to, samePlace) -> {
            Overlap overlap = Overlap.of(first.get(from), second.get(to));
            return overlap.equal > 0 && overlap.different == 0;
        };
        Rule resembles = (from, to, samePlace) -> {
            Overlap overlap = Overlap.of(first.get(from), second.get(to));
            return overlap.equal > 0 && (samePlace || overlap.equal > overlap.different);
        };
        return pair(first, second, List.of(surest, agrees, resembles));
    }

    private static int[] pair(JsonNode first, JsonNode second, List<Rule> rules) {
        int[] origins = new int[second.size()];
        Arrays.fill(origins, NEW);
        boolean[] taken = new boolean[first.size()];
        for (Rule rule : rules) {
            for (int at = 0; first.size() == second.size() && at < origins.length; at++) {
                if (origins[at] == NEW && !taken[at] && rule.pairs(at, at, true)) {
                    origins[at] = at;
                    taken[at] = true;
                }
            }
            for (int to = 0; to < origins.length; to++) {
                for (int from = 0; origins[to] == NEW && from < taken.length; from++) {
                    if (!taken[from] && rule.pairs(from, to, false)) {
                        origins[to] = from;
                        taken[from] = true;
                    }
                }
            }
        }
        return origins;
    }

    /** Of the values at the paths that two items both have, how many are equal and how many are not. */
    private record Overlap(int equal, int different) {
        static Overlap of(JsonNode one, JsonNode other) {
            int equal = 0;
            int different = 0;
            if (one.isObject() && other.isObject()) {
                for (Map.Entry<String, JsonNode> field : one.properties()) {
                    if (other.has(field.getKey())) {
                        Overlap inner = of(field.getValue(), other.get(field.getKey()));
                        equal += inner.equal;
                        different += inner.different;
                    }
                }
            } else if (one.isArray() && other.isArray() && one.size() == other.size()) {
                for (int at = 0; at < one.size(); at++) {
                    Overlap inner = of(one.get(at), other.get(at));
                    equal += inner.equal;
                    different += inner.different;
                }
            } else if (Json.same(one, other)) {
                equal = 1;
            } else {
                different = 1;
            }
            return new Overlap(equal, different);
        }
    }
}
