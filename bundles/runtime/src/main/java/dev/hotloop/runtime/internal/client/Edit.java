package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries a change over from a Java type's view of an object to the whole object, which may have more fields. */
final class Edit {
    private Edit() {}

    /** {@code current} with what differs between {@code before} and {@code after}. The given trees are not changed. */
    static JsonNode carryOver(JsonNode current, JsonNode before, JsonNode after) {
        if (!(current instanceof ObjectNode object) || !before.isObject() || !after.isObject()) {
            return after;
        }
        ObjectNode changed = Json.object().setAll(object);
        before.propertyNames().stream().filter(name -> !after.has(name)).forEach(changed::remove);
        for (Map.Entry<String, JsonNode> field : after.properties()) {
            String name = field.getKey();
            if (!Json.same(before.path(name), field.getValue())) {
                JsonNode was = before.has(name) ? before.get(name) : Json.object();
                changed.set(name, carryOver(current.path(name), was, field.getValue()));
            }
        }
        return changed;
    }
}
