package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.merge.OpenApi;
import dev.hotloop.runtime.internal.merge.Schema;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind as the fake serves it.
 *
 * @param hasStatus whether its status is a subresource
 * @param openApi its schema, and {@code schema} the same as the merge reads it
 */
record ServedKind(
        ApiResource resource,
        boolean namespaced,
        boolean hasStatus,
        boolean hasGeneration,
        ObjectNode openApi,
        Schema schema) {
    private static final JsonNode METADATA = Json.parse("""
            {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {
              "labels": {"type": "object", "additionalProperties": {"type": "string",
                "maxLength": 63, "pattern": "^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$"}},
              "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
              "finalizers": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
              "ownerReferences": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"],
                "items": {"x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-map-type": "atomic",
                  "required": ["apiVersion", "kind", "name", "uid"]}}}}""");

    /** One for each version of an APIResourceSchema. */
    static List<ServedKind> allOf(JsonNode resourceSchema) {
        JsonNode spec = resourceSchema.path("spec");
        return spec.path("versions")
                .valueStream()
                .map(version -> of(
                        new ApiResource(
                                spec.path("group").asString(),
                                version.path("name").asString(),
                                spec.at("/names/kind").asString(),
                                spec.at("/names/plural").asString()),
                        spec.path("scope").asString().equals("Namespaced"),
                        version.path("subresources").has("status"),
                        true,
                        (ObjectNode) version.path("schema").deepCopy()))
                .toList();
    }

    /** A kind of which only the class is known. It takes any field. */
    static ServedKind withoutSchema(Kind<?> kind) {
        ApiResource resource = ApiResource.of(kind);
        boolean generation = !resource.builtIn() || (!kind.group().isEmpty() && hasField(kind.type(), "spec"));
        boolean status = !resource.builtIn() || hasField(kind.type(), "status");
        return of(resource, kind.namespaced(), status, generation, anyObject());
    }

    /** What {@code /openapi/v3} has for a group and version. */
    static ObjectNode document(Collection<ObjectNode> schemas) {
        ObjectNode document = Json.object();
        ObjectNode byName = document.withObject("/components/schemas");
        schemas.forEach(schema -> byName.set("kind" + byName.size(), schema));
        return document;
    }

    /** The one schema of all these kinds, which takes any field. */
    static ObjectNode anyObject(String group, String version, Collection<String> kinds) {
        return describing(anyObject(), group, version, kinds);
    }

    private static ObjectNode anyObject() {
        return Json.object().put(Structure.KEEPS_UNKNOWN, true);
    }

    private static ServedKind of(
            ApiResource resource, boolean namespaced, boolean status, boolean generation, ObjectNode openApi) {
        describing(openApi, resource.group(), resource.version(), List.of(resource.kind()));
        Schema schema = OpenApi.kinds(
                        new ByteArrayInputStream(Json.bytes(document(List.of(openApi)))),
                        resource.group(),
                        resource.version())
                .get(resource.kind());
        return new ServedKind(resource, namespaced, status, generation, openApi, Objects.requireNonNull(schema));
    }

    private static ObjectNode describing(ObjectNode schema, String group, String version, Collection<String> kinds) {
        ObjectNode properties = schema.withObjectProperty("properties").set("metadata", METADATA);
        properties.putObject("apiVersion");
        properties.putObject("kind");
        kinds.forEach(kind -> schema.withArrayProperty("x-kubernetes-group-version-kind")
                .addObject()
                .put("group", group)
                .put("version", version)
                .put("kind", kind));
        return schema;
    }

    private static boolean hasField(Class<?> type, String name) {
        return Arrays.stream(type.getDeclaredFields())
                .anyMatch(field -> field.getName().equals(name));
    }

    boolean isIn(String group, String version) {
        return resource.group().equals(group) && resource.version().equals(version);
    }

    /** Such as {@code widgets.example.com}. All versions of a kind share their objects. */
    String id() {
        return resource.toString();
    }
}
