package dev.hotloop.runtime.internal.merge;

import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the schemas of the kinds in one document of a server's {@code /openapi/v3}. */
public final class OpenApi {
    private final JsonNode definitions;
    private final Map<String, Schema> named = new HashMap<>();

    private OpenApi(JsonNode definitions) {
        this.definitions = definitions;
    }

    /** The kinds of that group and version, by name. Most of the document describes URLs, and is skipped. */
    public static Map<String, Schema> kinds(InputStream document, String group, String version) {
        OpenApi reader = new OpenApi(
                JsonMapper.shared().reader().at("/components/schemas").readTree(document));
        Map<String, Schema> kinds = new HashMap<>();
        for (Map.Entry<String, JsonNode> definition : reader.definitions.properties()) {
            for (JsonNode kind : definition.getValue().path("x-kubernetes-group-version-kind")) {
                if (kind.path("group").asString("").equals(group)
                        && kind.path("version").asString("").equals(version)) {
                    kinds.put(kind.path("kind").asString(""), reader.named(definition.getKey()));
                }
            }
        }
        return kinds;
    }

    private Schema named(String name) {
        Schema schema = named.get(name);
        if (schema == null) {
            schema = new Schema();
            named.put(name, schema);
            fill(schema, definitions.path(name));
            // The server treats this one type as a single value, although its definition does not say so.
            schema.atomicMap |= name.endsWith(".runtime.RawExtension");
        }
        return schema;
    }

    private Schema of(JsonNode json) {
        String reference = json.path("$ref").asString(json.at("/allOf/0/$ref").asString(""));
        if (reference.isEmpty()) {
            return fill(new Schema(), json);
        }
        String name = reference.substring(reference.lastIndexOf('/') + 1);
        if (!json.has("x-kubernetes-map-type")) {
            return named(name);
        }
        Schema overridden = fill(new Schema(), definitions.path(name));
        overridden.atomicMap = isAtomicMap(json);
        return overridden;
    }

    private Schema fill(Schema schema, JsonNode json) {
        for (Map.Entry<String, JsonNode> property : json.path("properties").properties()) {
            JsonNode of = property.getValue();
            schema.properties.put(
                    property.getKey(),
                    new Schema.Property(
                            of(of), of.get("default"), of.path("nullable").asBoolean(false)));
        }
        JsonNode elements = json.has("items") ? json.get("items") : json.path("additionalProperties");
        schema.elements = elements.isObject() ? of(elements) : null;
        schema.nullableElements = elements.path("nullable").asBoolean(false);
        schema.open = schema.properties.isEmpty()
                || json.has("additionalProperties")
                || json.path("x-kubernetes-preserve-unknown-fields").asBoolean(false);
        schema.atomicMap = isAtomicMap(json);
        schema.listKeys = listKeys(json);
        return schema;
    }

    private static boolean isAtomicMap(JsonNode json) {
        return json.path("x-kubernetes-map-type").asString("").equals("atomic");
    }

    /** Older built-in kinds give only a patch strategy. */
    private static @Nullable List<String> listKeys(JsonNode json) {
        return switch (json.path("x-kubernetes-list-type").asString("")) {
            case "map" ->
                json.path("x-kubernetes-list-map-keys")
                        .valueStream()
                        .map(JsonNode::asString)
                        .sorted()
                        .toList();
            case "set" -> List.of();
            case "" -> {
                if (!json.path("x-kubernetes-patch-strategy").asString("").contains("merge")) {
                    yield null;
                }
                String key = json.path("x-kubernetes-patch-merge-key").asString("");
                yield key.isEmpty() ? List.of() : List.of(key);
            }
            default -> null;
        };
    }
}
