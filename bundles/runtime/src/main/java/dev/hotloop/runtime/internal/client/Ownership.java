package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Who owns what at and below one place in an object, seen by one manager. In {@code managedFields}, {@code f:} names a
 * field, {@code k:} a list item by its keys, {@code v:} one by its value, and {@code .} the place itself.
 */
record Ownership(List<JsonNode> mine, List<Share> others) {
    record Share(String manager, JsonNode fields) {}

    static Ownership of(List<FieldOwner> entries, String manager) {
        List<JsonNode> mine = new ArrayList<>();
        List<Share> others = new ArrayList<>();
        for (FieldOwner entry : entries) {
            if (entry.manager().equals(manager)) {
                mine.add(entry.fields());
            } else {
                others.add(new Share(entry.manager(), entry.fields()));
            }
        }
        return new Ownership(mine, others);
    }

    Ownership field(String name) {
        String step = "f:" + name;
        return below(fields -> fields.path(step));
    }

    Ownership item(JsonNode item) {
        return below(fields -> {
            for (Map.Entry<String, JsonNode> entry : fields.properties()) {
                if (names(entry.getKey(), item)) {
                    return entry.getValue();
                }
            }
            return MissingNode.getInstance();
        });
    }

    /** Whether the server books this place as one value, although it has parts. */
    boolean whole() {
        List<JsonNode> all = all();
        return !all.isEmpty() && all.stream().allMatch(JsonNode::isEmpty);
    }

    /** Whether this manager owns the place itself, and not only some of its parts. */
    boolean mineItself() {
        return mine.stream().anyMatch(fields -> fields.isEmpty() || fields.has("."));
    }

    /** The fields that tell this list's items apart: none if their values do, and absent if the list is one value. */
    Optional<List<String>> listKeys() {
        for (JsonNode fields : all()) {
            for (String step : fields.propertyNames()) {
                if (step.startsWith("k:")) {
                    return Optional.of(List.copyOf(Json.parse(step.substring(2)).propertyNames()));
                }
                if (step.startsWith("v:")) {
                    return Optional.of(List.of());
                }
            }
        }
        return Optional.empty();
    }

    private static boolean names(String step, JsonNode item) {
        if (step.startsWith("k:")) {
            return Json.parse(step.substring(2)).properties().stream()
                    .allMatch(key -> Json.same(key.getValue(), item.path(key.getKey())));
        }
        return step.startsWith("v:") && Json.same(Json.parse(step.substring(2)), item);
    }

    private List<JsonNode> all() {
        List<JsonNode> all = new ArrayList<>(mine);
        others.forEach(share -> all.add(share.fields));
        return all;
    }

    private Ownership below(UnaryOperator<JsonNode> step) {
        List<JsonNode> myPart = new ArrayList<>(mine.size());
        for (JsonNode fields : mine) {
            JsonNode next = step.apply(fields);
            if (!next.isMissingNode()) {
                myPart.add(next);
            }
        }
        List<Share> theirPart = new ArrayList<>(others.size());
        for (Share share : others) {
            JsonNode next = step.apply(share.fields);
            if (!next.isMissingNode()) {
                theirPart.add(new Share(share.manager, next));
            }
        }
        return new Ownership(myPart, theirPart);
    }
}
