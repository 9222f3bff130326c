package dev.hotloop.suite.contracts;

import dev.hotloop.contracts.kinds.Bid;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.testkit.Hotloop;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object with a value in every field that a schema declares, and with odd JSON wherever the schema allows any. */
record Specimen(JsonNode schema) {
    private static final String OPAQUE = """
            {"text": "<a> & ü", "big": 9007199254740993, "part": 0.25, "no": false, "zero": 0,
             "empty": {"map": {}, "list": [], "text": ""}, "mixed": [1, "two", {"three": [3]}]}""";

    static List<Specimen> all() {
        return Manifests.in(List.of(Hotloop.jar("contracts"))).schemas().stream()
                .map(Specimen::new)
                .toList();
    }

    /** The kind as its class in {@code contracts} describes it. */
    Kind<?> kind() {
        try {
            return Kind.of(Class.forName(Bid.class.getPackageName() + "." + this));
        } catch (ClassNotFoundException e) {
            throw new AssertionError("No class has the schema of " + this, e);
        }
    }

    /** The path of the kind's collection, by the schema alone. */
    String url() {
        return "/apis/" + apiVersion() + "/" + schema.at("/spec/names/plural").asString();
    }

    ObjectNode json(String name) {
        ObjectNode json = (ObjectNode) valueOf(schema.at("/spec/versions/0/schema"));
        json.put("apiVersion", apiVersion()).put("kind", toString());
        json.putObject("metadata").put("name", name);
        return json;
    }

    List<JsonNode> columns() {
        return schema.at("/spec/versions/0/additionalPrinterColumns")
                .valueStream()
                .toList();
    }

    @Override
    public String toString() {
        return schema.at("/spec/names/kind").asString();
    }

    private String apiVersion() {
        return schema.at("/spec/group").asString() + "/"
                + schema.at("/spec/versions/0/name").asString();
    }

    private static JsonNode valueOf(JsonNode field) {
        if (field.has("enum")) {
            return field.at("/enum/0");
        }
        return switch (field.path("type").asString("any")) {
            case "any" -> Json.parse(OPAQUE);
            case "object" -> objectOf(field);
            case "array" -> Json.tree(List.of(valueOf(field.path("items"))));
            case "boolean" -> Json.tree(true);
            case "integer" -> Json.tree(Math.max(1, field.path("minimum").asLong(1)));
            case "string" ->
                Json.tree(field.path("format").asString("").equals("date-time") ? "2030-01-02T03:04:05Z" : "1");
            default -> throw new AssertionError("Teach Specimen to fill in " + field);
        };
    }

    private static ObjectNode objectOf(JsonNode field) {
        ObjectNode object = Json.object();
        field.path("properties").properties().forEach(each -> object.set(each.getKey(), valueOf(each.getValue())));
        if (field.has("additionalProperties")) {
            object.set("key", valueOf(field.path("additionalProperties")));
        }
        if (field.path("x-kubernetes-preserve-unknown-fields").asBoolean(false)) {
            object.set("undeclared", Json.parse(OPAQUE));
        }
        return object;
    }
}
