package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Stored;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The fields in which two states of an object differ, by path, such as {@code spec.containers[web].image}. */
final class Diff {
    private static final JsonNode ABSENT = MissingNode.getInstance();
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w-]+");
    private static final List<String> ITEM_KEYS = List.of("name", "type");
    private static final List<String> SET_BY_AUTHORS =
            List.of("labels", "annotations", "ownerReferences", "finalizers");

    /** Stands for a time at which the plan ran, so that equal changes stay equal from one second to the next. */
    private static final JsonNode NOW = StringNode.valueOf("(now)");

    /** A missing node stands for an absent field. */
    record Values(JsonNode before, JsonNode after) {}

    private final Map<String, Values> fields = new LinkedHashMap<>();
    private final Instant began;

    private Diff(Instant began) {
        this.began = began;
    }

    /**
     * Null stands for no object.
     *
     * @param began when the reconcile that wrote {@code after} began
     */
    static Map<String, Values> between(@Nullable Stored before, @Nullable Stored after, Instant began) {
        Diff diff = new Diff(began);
        diff.compare("", content(before), content(after));
        return diff.fields;
    }

    private static JsonNode content(@Nullable Stored object) {
        ObjectNode tree = object == null ? Json.object() : object.tree().remove(List.of("apiVersion", "kind"));
        ObjectNode metadata = tree.withObjectProperty("metadata").retain(SET_BY_AUTHORS);
        if (metadata.get("annotations") instanceof ObjectNode annotations) {
            annotations.remove("kcp.io/cluster");
        }
        if (metadata.get("labels") instanceof ObjectNode labels) {
            labels.propertyNames().removeIf(name -> name.startsWith("claimed.internal.apis.kcp.io/"));
        }
        metadata.removeIf(JsonNode::isEmpty);
        return tree;
    }

    private void compare(String path, JsonNode before, JsonNode after) {
        if (Json.same(before, after)) {
            return;
        }
        int known = fields.size();
        if (areObjects(before, after)) {
            compareEntries(path, before, after);
        } else if (areListsOfObjects(before, after)) {
            compareItems(path, before, after);
        }
        if (fields.size() == known) {
            fields.put(path, new Values(before, isNow(after) ? NOW : after));
        }
    }

    private void compareEntries(String path, JsonNode before, JsonNode after) {
        for (String name : after.propertyNames()) {
            compare(below(path, name), before.path(name), after.path(name));
        }
        for (String name : before.propertyNames()) {
            if (!after.has(name)) {
                compare(below(path, name), before.path(name), ABSENT);
            }
        }
    }

    /** Items are paired by name or type if they have one, so that an insertion does not change all that follow it. */
    private void compareItems(String path, JsonNode before, JsonNode after) {
        for (String key : ITEM_KEYS) {
            Map<String, JsonNode> was = byKey(before, key);
            Map<String, JsonNode> is = byKey(after, key);
            if (was.size() == before.size() && is.size() == after.size()) {
                List<String> oldOrder = new ArrayList<>(was.keySet());
                List<String> newOrder = new ArrayList<>(is.keySet());
                oldOrder.removeIf(name -> !is.containsKey(name));
                newOrder.removeIf(name -> !was.containsKey(name));
                compare(path + " (order)", Json.tree(oldOrder), Json.tree(newOrder));
                was.keySet().forEach(name -> is.putIfAbsent(name, ABSENT));
                is.forEach((name, item) -> compare(path + "[" + name + "]", was.getOrDefault(name, ABSENT), item));
                return;
            }
        }
        for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
            compare(path + "[" + i + "]", before.path(i), after.path(i));
        }
    }

    private static Map<String, JsonNode> byKey(JsonNode list, String key) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        for (JsonNode item : list) {
            if (item.path(key).isString()) {
                items.put(item.path(key).asString(), item);
            }
        }
        return items;
    }

    private static boolean areObjects(JsonNode one, JsonNode other) {
        return (one.isObject() || one.isMissingNode()) && (other.isObject() || other.isMissingNode());
    }

    private static boolean areListsOfObjects(JsonNode one, JsonNode other) {
        return isListOfObjects(one) && isListOfObjects(other);
    }

    private static boolean isListOfObjects(JsonNode node) {
        return node.isMissingNode() || (node.isArray() && node.valueStream().allMatch(JsonNode::isObject));
    }

    private static String below(String path, String name) {
        if (!PLAIN_NAME.matcher(name).matches()) {
            return path + "[" + Json.tree(name) + "]";
        }
        return path.isEmpty() ? name : path + "." + name;
    }

    private boolean isNow(JsonNode value) {
        String text = value.isString() ? value.asString() : "";
        if (text.length() < 20 || text.charAt(10) != 'T' || text.charAt(4) != '-') {
            return false;
        }
        try {
            Instant time = Instant.parse(text);
            return time.getEpochSecond() >= began.getEpochSecond() && !time.isAfter(Instant.now());
        } catch (DateTimeParseException notATime) {
            return false;
        }
    }
}
