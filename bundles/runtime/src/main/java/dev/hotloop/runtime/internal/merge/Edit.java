package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries a change over from a Java type's view of an object to the stored object, which may have more fields. */
public final class Edit {
    private Edit() {}

    /** {@code stored} with what differs between {@code before} and {@code after}, the two states of the view. */
    public static JsonNode carryOver(Schema schema, JsonNode stored, JsonNode before, JsonNode after) {
        if (stored instanceof ArrayNode items && before.isArray() && after.isArray()) {
            return items(schema, items, before, after);
        }
        if (!(stored instanceof ObjectNode object) || !after.isObject()) {
            return after;
        }
        ObjectNode changed = Json.object().setAll(object);
        before.propertyNames().stream().filter(name -> !after.has(name)).forEach(changed::remove);
        for (Map.Entry<String, JsonNode> field : after.properties()) {
            String name = field.getKey();
            if (!Json.same(before.path(name), field.getValue())) {
                changed.set(
                        name, carryOver(schema.field(name), stored.path(name), before.path(name), field.getValue()));
            }
        }
        return changed;
    }

    private static ArrayNode items(Schema schema, ArrayNode stored, JsonNode before, JsonNode after) {
        int[] inStored = Pairing.ofView(schema, stored, before);
        int[] inBefore = Pairing.ofVersions(schema, before, after);
        ArrayNode changed = stored.arrayNode();
        for (int at = 0; at < after.size(); at++) {
            int was = inBefore[at];
            if (was == Pairing.NEW || inStored[was] == Pairing.NEW) {
                changed.add(after.get(at));
            } else if (Json.same(before.get(was), after.get(at))) {
                changed.add(stored.get(inStored[was]));
            } else {
                changed.add(carryOver(schema.item(), stored.get(inStored[was]), before.get(was), after.get(at)));
            }
        }
        return changed;
    }
}
