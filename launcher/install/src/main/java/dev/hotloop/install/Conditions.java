package dev.hotloop.install;

import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Reads an object's {@code status.conditions}. */
final class Conditions {
    private Conditions() {}

    static Optional<JsonNode> find(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asString("").equals(type))
                .findFirst();
    }

    /** Why the condition does not hold, or empty if it does. */
    static Optional<String> unmet(JsonNode object, String type) {
        Optional<JsonNode> condition = find(object, type);
        if (condition.isEmpty()) {
            return Optional.of("not yet " + type);
        }
        return condition
                .filter(found -> !found.path("status").asString("").equals("True"))
                .map(found -> found.path("message").asString("not " + type));
    }
}
