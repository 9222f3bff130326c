package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes random objects that a kind's schema admits, its CEL rules aside. */
public final class Samples {
    private static final List<String> STRINGS = List.of(
            "", "a", "b-2", "two words", "Zoë", "0", "42", "10Gi", "90s", "1h30m", "AAEC", "https://example.com/a");
    private static final Map<String, List<String>> FORMATS = Map.of(
            "date-time", List.of("2030-01-02T03:04:05Z", "1999-12-31T23:59:59Z"),
            "date", List.of("2030-01-02", "1999-12-31"),
            "uuid", List.of("00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"));
    private static final int MOST_ITEMS = 3;

    private final JsonNode schema;
    private final Map<String, List<JsonNode>> given;
    private final Random random;

    /** @param given the values to choose from, by a path such as {@code spec.parts[*].size} */
    public Samples(Kind<?> kind, Map<String, List<JsonNode>> given, Random random) {
        this.schema = Kinds.openApiOf(kind);
        this.given = given;
        this.random = random;
    }

    public ObjectNode next() {
        ObjectNode object = (ObjectNode) value(schema, "");
        object.remove(List.of("apiVersion", "kind"));
        object.putObject("metadata").put("name", "sample");
        Structure.pruneAndDefault(schema, object, "");
        return object;
    }

    /** Why the schema does not admit the object, if it does not. */
    public Optional<String> refusalOf(JsonNode object) {
        JsonNode defaulted = object.deepCopy();
        Structure.pruneAndDefault(schema, defaulted, "");
        return refusal(schema, defaulted);
    }

    private JsonNode value(JsonNode field, String path) {
        List<JsonNode> chosen = given.getOrDefault(path, List.of()).stream()
                .filter(value -> refusal(field, value).isEmpty())
                .toList();
        if (!chosen.isEmpty() || field.has("enum")) {
            return pick(chosen.isEmpty() ? field.path("enum").valueStream().toList() : chosen);
        }
        return switch (field.path("type").asString("object")) {
            case "boolean" -> Json.tree(random.nextBoolean());
            case "integer", "number" -> admitted(field, path, numbers(field));
            case "string" ->
                admitted(field, path, FORMATS.getOrDefault(field.path("format").asString(""), STRINGS));
            case "array" -> items(field, path);
            default -> fields(field, path);
        };
    }

    private ObjectNode fields(JsonNode field, String path) {
        ObjectNode object = Json.object();
        List<String> required =
                field.path("required").valueStream().map(JsonNode::asString).toList();
        field.path("properties").forEachEntry((name, inner) -> {
            boolean metadata = path.isEmpty() && name.equals("metadata");
            if (!metadata && (required.contains(name) || random.nextInt(3) > 0)) {
                object.set(name, value(inner, path.isEmpty() ? name : path + "." + name));
            }
        });
        for (int i = field.has("additionalProperties") ? count(field, "Properties") : 0; i > 0; i--) {
            object.set("key" + i, value(field.path("additionalProperties"), path + "[*]"));
        }
        return object;
    }

    private ArrayNode items(JsonNode field, String path) {
        ArrayNode items = Json.object().arrayNode();
        JsonNode keys = field.path("x-kubernetes-list-map-keys");
        for (int i = count(field, "Items"); i > 0; i--) {
            JsonNode item = value(field.path("items"), path + "[*]");
            boolean repeats = field.has("x-kubernetes-list-type")
                    && items.valueStream()
                            .anyMatch(other -> keys.isEmpty()
                                    ? other.equals(item)
                                    : keys.valueStream()
                                            .map(JsonNode::asString)
                                            .allMatch(key -> other.path(key).equals(item.path(key))));
            if (!repeats) {
                items.add(item);
            }
        }
        return items;
    }

    private int count(JsonNode field, String what) {
        int least = field.path("min" + what).asInt(0);
        return Math.min(
                least + random.nextInt(MOST_ITEMS + 1), field.path("max" + what).asInt(Integer.MAX_VALUE));
    }

    private List<Long> numbers(JsonNode field) {
        return LongStream.of(
                        0,
                        1,
                        -1,
                        random.nextInt(100),
                        random.nextInt(100_000),
                        field.path("minimum").asLong(0),
                        field.path("maximum").asLong(0))
                .boxed()
                .toList();
    }

    private JsonNode admitted(JsonNode field, String path, List<?> candidates) {
        List<JsonNode> admitted = candidates.stream()
                .map(Json::tree)
                .filter(value -> refusal(field, value).isEmpty())
                .filter(value -> field.path("allOf")
                        .valueStream()
                        .allMatch(more -> refusal(more, value).isEmpty()))
                .toList();
        if (admitted.isEmpty()) {
            throw new IllegalArgumentException(
                    "No sample fits " + path + ". Give some with values(\"" + path + "\", ...).");
        }
        return pick(admitted);
    }

    private JsonNode pick(List<JsonNode> values) {
        return values.get(random.nextInt(values.size())).deepCopy();
    }

    private static Optional<String> refusal(JsonNode schema, JsonNode value) {
        try {
            Structure.validate(schema, value, "");
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(String.valueOf(refusal.getMessage()));
        }
    }
}
