package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Sets the conditions in a status. One that does not change keeps its time. */
final class Conditions {
    private Conditions() {}

    static void holds(ObjectNode status, String... types) {
        for (String type : types) {
            set(status, type, "True").remove(List.of("reason", "message", "severity"));
        }
    }

    static void fails(ObjectNode status, String type, String reason, String message) {
        set(status, type, "False").put("reason", reason).put("message", message).put("severity", "Error");
    }

    private static ObjectNode set(ObjectNode status, String type, String value) {
        ArrayNode conditions = status.withArrayProperty("conditions");
        ObjectNode condition = conditions
                .valueStream()
                .filter(existing -> Json.text(existing, "type").equals(type))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(() -> conditions.addObject().put("type", type));
        if (!Json.text(condition, "status").equals(value)) {
            condition
                    .put("status", value)
                    .put(
                            "lastTransitionTime",
                            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        }
        return condition;
    }
}
