package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The three things that server-side apply does to an object's values, in this order: overlay, prune, default. */
final class Merge {
    private Merge() {}

    /**
     * The live value with everything that the desired one says.
     *
     * @throws ApiException.Invalid if a desired list has two items with the same keys
     */
    static JsonNode overlay(Schema schema, JsonNode live, JsonNode desired) {
        if (desired.isNull() && !live.isEmpty() && (schema.mergesFields(live) || schema.mergesItems(live))) {
            return live;
        }
        if (schema.mergesItems(desired)) {
            return overlayItems(schema, live, desired);
        }
        if (!schema.mergesFields(desired)) {
            return desired;
        }
        ObjectNode merged = Json.object();
        if (live instanceof ObjectNode fields) {
            merged.setAll(fields);
        }
        for (Map.Entry<String, JsonNode> field : desired.properties()) {
            String name = field.getKey();
            JsonNode value = overlay(schema.field(name), live.path(name), field.getValue());
            if (value.isNull() && schema.dropsNull(name)) {
                merged.remove(name);
            } else {
                merged.set(name, value);
            }
        }
        return merged;
    }

    /**
     * Desired items come in the desired order. Another live item keeps its place among them for as long as the live
     * order agrees with the desired one.
     */
    private static ArrayNode overlayItems(Schema schema, JsonNode live, JsonNode desired) {
        Items existing = new Items(schema, live);
        Map<String, Integer> places = new HashMap<>();
        List<JsonNode> wanted = new ArrayList<>();
        Deque<String> shared = new ArrayDeque<>();
        for (JsonNode item : desired) {
            String step = schema.step(item);
            if (places.put(step, wanted.size()) != null) {
                throw new ApiException.Invalid(
                        "a list has the item " + Steps.readable(step) + " twice. Leave one out.");
            }
            wanted.add(overlay(schema.item(), existing.get(step), item));
            if (existing.has(step)) {
                shared.add(step);
            }
        }
        ArrayNode merged = JsonNodeFactory.instance.arrayNode();
        int placed = 0;
        for (JsonNode item : live.isArray() ? live : merged.arrayNode()) {
            String step = schema.step(item);
            Integer place = places.get(step);
            if (place == null) {
                merged.add(item);
            } else if (step.equals(shared.peek())) {
                shared.remove();
                merged.addAll(wanted.subList(placed, place + 1));
                placed = place + 1;
            }
        }
        return merged.addAll(wanted.subList(placed, wanted.size()));
    }

    /**
     * Removes what the manager applied before and nobody owns now. A list item or a map goes whole, with any fields in it
     * that others have only changed.
     *
     * @param owned what all managers own, this one's new document included
     */
    static JsonNode prune(Schema schema, JsonNode value, FieldSet previous, FieldSet owned) {
        if (previous.children().isEmpty()) {
            return value;
        }
        if (schema.mergesItems(value)) {
            ArrayNode kept = JsonNodeFactory.instance.arrayNode();
            for (JsonNode item : value) {
                String step = schema.step(item);
                if (!previous.child(step).member() || owned.child(step).member()) {
                    kept.add(prune(schema.item(), item, previous.child(step), owned.child(step)));
                }
            }
            return kept;
        }
        if (!schema.mergesFields(value)) {
            return value;
        }
        ObjectNode kept = Json.object();
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            String name = field.getKey();
            FieldSet before = previous.child(Steps.field(name));
            FieldSet now = owned.child(Steps.field(name));
            JsonNode left = prune(schema.field(name), field.getValue(), before, now);
            boolean emptiedList =
                    left.isArray() && left.isEmpty() && !field.getValue().isEmpty();
            if (!holds(schema, name, before) || (holds(schema, name, now) && !emptiedList)) {
                kept.set(name, left);
            }
        }
        return kept;
    }

    /** Whoever owns something inside a declared field holds that field too. */
    private static boolean holds(Schema schema, String name, FieldSet below) {
        return schema.declares(name) ? !below.isEmpty() : below.member();
    }

    /** Puts back the live values that the server would fill in again, so that they do not count as changes. */
    static JsonNode keepDefaults(Schema schema, JsonNode live, JsonNode merged) {
        if (Json.same(live, merged)) {
            return live;
        }
        if (live.isArray() && merged.isArray()) {
            Items known = schema.mergesItems(live) ? new Items(schema, live) : null;
            ArrayNode items = JsonNodeFactory.instance.arrayNode();
            for (JsonNode item : merged) {
                JsonNode before = known == null ? live.path(items.size()) : known.get(schema.step(item));
                items.add(keepDefaults(schema.item(), before, item));
            }
            return items;
        }
        if (!(live.isObject() && merged instanceof ObjectNode fields)) {
            return merged;
        }
        ObjectNode kept = Json.object().setAll(fields);
        for (Map.Entry<String, JsonNode> field : live.properties()) {
            String name = field.getKey();
            JsonNode value = merged.has(name) ? merged.get(name) : schema.defaultOf(name);
            if (value != null) {
                value = keepDefaults(schema.field(name), field.getValue(), value);
                if (merged.has(name) || Json.same(value, field.getValue())) {
                    kept.set(name, value);
                }
            }
        }
        return kept;
    }
}
