package dev.hotloop.contracts.compose;

import dev.hotloop.contracts.kinds.Names;
import dev.hotloop.runtime.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A component as it should be.
 *
 * @param spec null for a component without one. The record keeps a copy; do not change the one that it hands out.
 */
public record Desired(
        ComponentType type, String name, @Nullable ObjectNode spec) {

    public Desired {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A desired " + type.kindName() + " needs a name.");
        }
        spec = spec == null ? null : spec.deepCopy();
    }

    /**
     * Converts the spec, which is usually the kind's {@code Spec} record. A map or JSON object is taken as it is, even
     * when empty; any other value that comes out empty gives no spec.
     *
     * @throws IllegalArgumentException if the value does not convert to a JSON object
     */
    public static Desired of(ComponentType type, String name, @Nullable Object spec) {
        if (spec == null) {
            return new Desired(type, name, null);
        }
        String subject = "The spec of " + Names.componentKey(type.kindName(), name);
        JsonNode json;
        try {
            json = Json.tree(spec);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(subject + " cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
        if (!(json instanceof ObjectNode object)) {
            throw new IllegalArgumentException(subject + " is not a JSON object. Pass a record or a map.");
        }
        boolean literal = spec instanceof Map || spec instanceof JsonNode;
        return new Desired(type, name, object.isEmpty() && !literal ? null : object);
    }

    /** Such as {@code Pds/pds}. */
    public String key() {
        return Names.componentKey(type.kindName(), name);
    }
}
