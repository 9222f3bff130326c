package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The steps of a path in {@code managedFields}: {@code f:} names a field, {@code k:} a list item by its keys, and
 * {@code v:} a list item by its value. Each step has one spelling here, so steps can be compared as strings.
 */
final class Steps {
    private Steps() {}

    static String field(String name) {
        return "f:" + name;
    }

    static String keys(Map<String, JsonNode> keys) {
        return new TreeMap<>(keys)
                .entrySet().stream()
                        .map(key -> text(Json.tree(key.getKey())) + ":" + text(key.getValue()))
                        .collect(Collectors.joining(",", "k:{", "}"));
    }

    static String value(JsonNode item) {
        return "v:" + text(item);
    }

    /** The server escapes other characters than Jackson does, and may spell a number differently. */
    static String respelled(String step) {
        if (step.startsWith("k:")) {
            Map<String, JsonNode> keys = new HashMap<>();
            Json.parse(step.substring(2)).properties().forEach(key -> keys.put(key.getKey(), key.getValue()));
            return keys(keys);
        }
        return step.startsWith("v:") ? value(Json.parse(step.substring(2))) : step;
    }

    /** For a message, such as {@code .size} or {@code [https]}. */
    static String readable(String step) {
        if (step.startsWith("f:")) {
            return "." + step.substring(2);
        }
        JsonNode json = Json.parse(step.substring(2));
        return json.isObject()
                ? json.valueStream().map(key -> key.asString("")).collect(Collectors.joining(",", "[", "]"))
                : "[" + json.asString("") + "]";
    }

    private static String text(JsonNode value) {
        return value.isNumber() ? value.decimalValue().stripTrailingZeros().toPlainString() : value.toString();
    }
}
