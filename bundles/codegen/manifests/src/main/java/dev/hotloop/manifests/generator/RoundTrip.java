package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds a record to its schema by reading and writing a sample. That finds a constructor that needs an optional field, and
 * Jackson annotations that give the record another shape than its components have.
 */
final class RoundTrip {
    private static final String REMEDY =
            "; of Jackson's annotations, use only @JsonProperty, @JsonIgnore, @JsonInclude,"
                    + " @JsonAnyGetter and @JsonAnySetter, on components";

    private RoundTrip() {}

    /** @throws ManifestException if the record and the schema disagree */
    static void check(Class<?> record, ObjectNode schema, String where) {
        ObjectNode sample = (ObjectNode) sample(schema);
        JsonNode written;
        try {
            written = Json.tree(Json.read(sample, record));
        } catch (MismatchedInputException e) {
            throw new ManifestException(where + " cannot read " + sample + ", which its schema admits" + REMEDY);
        } catch (JacksonException refusedByConstructor) {
            // The sample ignores @Matches, so the constructor may be right to refuse it.
            return;
        }
        if (!written.isObject()) {
            throw new ManifestException(where + " is written as " + written + ", which is not an object" + REMEDY);
        }
        written.properties().forEach(field -> {
            JsonNode expected = sample.path(field.getKey());
            boolean kept = expected.isMissingNode()
                    ? schema.has(OpenApi.KEEPS_UNKNOWN)
                    : !schema.path("properties").path(field.getKey()).has("type")
                            || field.getValue().isNull()
                            || expected.getNodeType() == field.getValue().getNodeType();
            if (!kept) {
                throw new ManifestException(where + " is written with " + field.getKey() + ": " + field.getValue()
                        + ", which its schema would drop or refuse" + REMEDY);
            }
        });
        optionalFields(schema).forEach(name -> checkReadsWithout(name, record, sample, where));
    }

    private static Stream<String> optionalFields(ObjectNode schema) {
        return schema.path("properties")
                .propertyStream()
                .filter(field -> !OpenApi.requires(schema, field.getKey())
                        && !field.getValue().has("default"))
                .filter(field -> !isMetadata(field.getKey(), field.getValue()))
                .map(Map.Entry::getKey);
    }

    private static void checkReadsWithout(String name, Class<?> record, ObjectNode sample, String where) {
        try {
            Json.read(sample.deepCopy().without(name), record);
        } catch (JacksonException e) {
            if (e.getCause() instanceof NullPointerException) {
                throw new ManifestException(where + " cannot be read without " + name
                        + ", which its schema lets a user leave out; let the constructor take null for it");
            }
        }
    }

    /** A value with every field set. */
    private static JsonNode sample(JsonNode schema) {
        if (schema.has("default") || schema.has("enum")) {
            return schema.has("default") ? schema.path("default") : schema.at("/enum/0");
        }
        return switch (schema.path("type").asString("object")) {
            case "array" -> Json.tree(List.of(sample(schema.path("items"))));
            case "boolean" -> Json.tree(true);
            case "integer", "number" -> Json.tree(1);
            case "string" -> Json.tree(Scalars.exampleString(schema));
            default -> {
                ObjectNode object = Json.object();
                schema.path("properties")
                        .forEachEntry((name, field) -> object.set(
                                name, isMetadata(name, field) ? Json.object().put("name", "a") : sample(field)));
                yield object;
            }
        };
    }

    private static boolean isMetadata(String name, JsonNode schema) {
        return name.equals("metadata") && schema.equals(OpenApi.typed("object"));
    }
}
