package dev.hotloop.runtime.internal.merge;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The items of a keyed list or a set, by their steps. Of two with the same keys, the first counts. */
final class Items {
    private final Map<String, JsonNode> byStep = new HashMap<>();

    /** @param list anything but a list has no items */
    Items(Schema schema, JsonNode list) {
        if (list.isArray()) {
            list.forEach(item -> byStep.putIfAbsent(schema.step(item), item));
        }
    }

    boolean has(String step) {
        return byStep.containsKey(step);
    }

    /** A missing node if there is none. */
    JsonNode get(String step) {
        return byStep.getOrDefault(step, MissingNode.getInstance());
    }
}
