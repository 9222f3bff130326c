package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Prunes, defaults and validates an object by its kind's structural schema. Formats and CEL rules are not checked. */
final class Structure {
    static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private Structure() {}

    /** Changes the value in place, and returns the paths of the unknown fields that it has removed. */
    static List<String> pruneAndDefault(JsonNode schema, JsonNode value, String path) {
        List<String> unknown = new ArrayList<>();
        if (value instanceof ObjectNode object) {
            for (String name : List.copyOf(object.propertyNames())) {
                JsonNode field = field(schema, name);
                if (field.isMissingNode() && !schema.path(KEEPS_UNKNOWN).asBoolean(false)) {
                    object.remove(name);
                    unknown.add(below(path, name));
                } else if (field.isObject() && object.path(name).isNull() && !isNullable(field)) {
                    object.remove(name);
                }
            }
            schema.path("properties").forEachEntry((name, field) -> {
                if (field.has("default") && !object.has(name)) {
                    object.set(name, field.path("default").deepCopy());
                }
            });
            object.forEachEntry((name, inner) -> {
                if (field(schema, name).isObject()) {
                    unknown.addAll(pruneAndDefault(field(schema, name), inner, below(path, name)));
                }
            });
        } else if (value.isArray() && schema.has("items")) {
            for (int at = 0; at < value.size(); at++) {
                unknown.addAll(pruneAndDefault(schema.path("items"), value.path(at), path + "[" + at + "]"));
            }
        }
        return unknown;
    }

    /** @throws Refusal for the first value that the schema does not admit */
    static void validate(JsonNode schema, JsonNode value, String path) {
        if (!schema.isObject() || (value.isNull() && isNullable(schema))) {
            return;
        }
        schema.forEachEntry((keyword, limit) -> {
            if (!holds(keyword, limit, value)) {
                throw Refusal.invalid(path, "Invalid value: it does not meet " + keyword + " " + limit);
            }
        });
        if (value.isObject()) {
            for (JsonNode name : schema.path("required")) {
                if (!value.has(name.asString())) {
                    throw Refusal.invalid(below(path, name.asString()), "Required value");
                }
            }
            value.forEachEntry((name, inner) -> validate(field(schema, name), inner, below(path, name)));
        }
        for (int at = 0; value.isArray() && at < value.size(); at++) {
            validate(schema.path("items"), value.path(at), path + "[" + at + "]");
        }
    }

    private static boolean holds(String keyword, JsonNode limit, JsonNode value) {
        return switch (keyword) {
            case "type" -> hasType(value, limit.asString());
            case "enum" -> limit.valueStream().anyMatch(allowed -> Json.same(allowed, value));
            case "pattern" ->
                !value.isString()
                        || Pattern.compile(limit.asString())
                                .matcher(value.asString())
                                .find();
            case "minimum" -> !value.isNumber() || value.decimalValue().compareTo(limit.decimalValue()) >= 0;
            case "maximum" -> !value.isNumber() || value.decimalValue().compareTo(limit.decimalValue()) <= 0;
            case "minLength", "minItems", "minProperties" -> size(value) >= limit.asLong();
            case "maxLength", "maxItems", "maxProperties" -> size(value) <= limit.asLong();
            default -> true;
        };
    }

    private static boolean hasType(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "string" -> value.isString();
            case "boolean" -> value.isBoolean();
            case "integer" -> value.canConvertToExactIntegral();
            default -> value.isNumber();
        };
    }

    private static long size(JsonNode value) {
        return value.isString() ? value.asString().codePoints().count() : value.size();
    }

    private static JsonNode field(JsonNode schema, String name) {
        JsonNode declared = schema.path("properties").path(name);
        return declared.isMissingNode() ? schema.path("additionalProperties") : declared;
    }

    private static boolean isNullable(JsonNode schema) {
        return schema.path("nullable").asBoolean(false);
    }

    private static String below(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
