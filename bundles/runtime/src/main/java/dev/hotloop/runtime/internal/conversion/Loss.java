package dev.hotloop.runtime.internal.conversion;

import dev.hotloop.runtime.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a round trip through another version changes in an object: under {@code was} the fields as they were, and under
 * {@code became} the same fields as the converter gives them back. A list that differs is held whole.
 *
 * <p>Restoring is a three-way merge. A field that still comes back as {@code became} has not been edited in the other
 * version, so it gets the value in {@code was}. The JSON is stored in objects, and may have been edited by anyone.
 */
record Loss(JsonNode json) {
    /** The bytes that the converter is given in all, to learn which values fit. One slow object would fail a whole list. */
    private static final long MOST_WORK = 32 << 20;

    /** @param unknownFields whether the original has fields that its record lacks */
    static Loss of(ObjectNode original, ObjectNode returned, boolean unknownFields) {
        ObjectNode json = Json.object();
        differences(original, returned, json.putObject("was"), json.putObject("became"));
        return new Loss(unknownFields ? json.put("unknown", true) : json);
    }

    boolean hasUnknownFields() {
        return json.has("unknown");
    }

    /**
     * Restores as much as passes the test. That leaves out a value which depends on an edited one, such as the unit of an
     * amount.
     *
     * @throws IllegalStateException if that is too much work
     */
    ObjectNode restore(ObjectNode now, Class<?> record, Predicate<ObjectNode> fits) {
        List<Consumer<ObjectNode>> edits = new ArrayList<>();
        if (json.path("was").isObject() && json.path("became").isObject()) {
            JsonNode was = Step.contentOf(json.path("was"));
            collect(JsonPointer.empty(), Field.of(record), was, json.path("became"), now, edits);
        }
        Deque<List<Consumer<ObjectNode>>> groups = new ArrayDeque<>(List.of(edits));
        ObjectNode result = now;
        long size = (long) Json.bytes(now).length + Json.bytes(json).length;
        for (long work = size; !groups.isEmpty(); work += size) {
            if (work > MOST_WORK) {
                throw new IllegalStateException("too many values were changed at once, beside others that only the"
                        + " annotation " + Kept.ANNOTATION + " holds");
            }
            List<Consumer<ObjectNode>> group = groups.remove();
            ObjectNode tried = result.deepCopy();
            group.forEach(edit -> edit.accept(tried));
            if (fits.test(tried)) {
                result = tried;
            } else if (group.size() > 1) {
                groups.add(group.subList(0, group.size() / 2));
                groups.add(group.subList(group.size() / 2, group.size()));
            }
        }
        return result;
    }

    static SortedSet<String> keysOf(JsonNode one, JsonNode other) {
        SortedSet<String> keys = new TreeSet<>(one.propertyNames());
        keys.addAll(other.propertyNames());
        return keys;
    }

    private static void differences(JsonNode one, JsonNode other, ObjectNode ofOne, ObjectNode ofOther) {
        for (String key : keysOf(one, other)) {
            JsonNode first = one.path(key);
            JsonNode second = other.path(key);
            if (Json.same(first, second)) {
                continue;
            }
            if (first.isObject() && second.isObject()) {
                differences(first, second, ofOne.putObject(key), ofOther.putObject(key));
            } else {
                put(ofOne, key, first);
                put(ofOther, key, second);
            }
        }
    }

    private static void collect(
            JsonPointer at,
            Field field,
            JsonNode was,
            JsonNode became,
            JsonNode now,
            List<Consumer<ObjectNode>> edits) {
        if (Json.same(was, became)) {
            return;
        }
        if (was.isObject() && now.isObject() && (became.isObject() || became.isMissingNode())) {
            for (String key : keysOf(was, became)) {
                collect(
                        at.appendProperty(key),
                        field.child(key),
                        was.path(key),
                        became.path(key),
                        now.path(key),
                        edits);
            }
        } else if (Json.same(became, now)) {
            edits.add(root -> set(root, at, was));
        } else if (was.isArray() && (now.isArray() || now.isMissingNode())) {
            collectItems(at, field, was, became, now, edits);
        }
    }

    private static void collectItems(
            JsonPointer at, Field list, JsonNode was, JsonNode became, JsonNode now, List<Consumer<ObjectNode>> edits) {
        Map<Integer, Integer> returnedAs = Matching.of(was, became, list.keys());
        Map<Integer, Integer> editedTo = Matching.of(became, now, list.keys());
        Map<Integer, Integer> present = list.keys().isEmpty() ? Map.of() : Matching.of(was, now, list.keys());
        for (int i = 0; i < was.size(); i++) {
            JsonNode item = was.path(i);
            Integer returned = returnedAs.get(i);
            Integer edited = returned == null ? null : editedTo.get(returned);
            if (returned != null && edited != null) {
                collect(at.appendIndex(edited), list.item(), item, became.path(returned), now.path(edited), edits);
            } else if (returned == null && !present.containsKey(i)) {
                // The other version did not show this item, so its writer has not removed it.
                edits.add(root -> {
                    if (root.at(at) instanceof ArrayNode items) {
                        items.add(item);
                    } else {
                        set(root, at, root.arrayNode().add(item));
                    }
                });
            }
        }
    }

    private static void set(ObjectNode root, JsonPointer at, JsonNode value) {
        JsonNode parent = root.at(at.head());
        if (parent instanceof ArrayNode items) {
            items.set(at.last().getMatchingIndex(), value);
        } else if (parent instanceof ObjectNode fields) {
            put(fields, at.last().getMatchingProperty(), value);
        }
    }

    private static void put(ObjectNode object, String key, JsonNode value) {
        if (value.isMissingNode()) {
            object.remove(key);
        } else {
            object.set(key, value);
        }
    }
}
