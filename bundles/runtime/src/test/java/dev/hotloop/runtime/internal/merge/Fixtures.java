package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.io.ByteArrayInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

final class Fixtures {
    static final Schema GIZMO = OpenApi.kinds(new ByteArrayInputStream(Json.bytes(yaml("""
            paths: {/ignored: {}}
            components:
              schemas:
                Step:
                  properties: {name: {}, image: {}, tries: {default: 3}}
                Gizmo:
                  x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Gizmo}]
                  properties:
                    metadata: {}
                    spec:
                      properties:
                        size: {}
                        mode: {default: fast}
                        notes: {additionalProperties: {type: string}}
                        selector: {additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
                        rules: {items: {$ref: '#/components/schemas/Step'}}
                        tags: {items: {}, x-kubernetes-list-type: set}
                        steps:
                          items: {allOf: [{$ref: '#/components/schemas/Step'}]}
                          x-kubernetes-patch-strategy: merge
                          x-kubernetes-patch-merge-key: name
                        ports:
                          items: {properties: {port: {}, protocol: {default: TCP}, name: {}}}
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [port, protocol]
            """))), "example.com", "v1")
            .get("Gizmo");

    private Fixtures() {}

    static JsonNode yaml(String text) {
        return Json.parse(YAMLMapper.shared().readTree(text).toString());
    }

    static ObjectNode spec(String spec) {
        return (ObjectNode) yaml("{metadata: {}, spec: " + spec + "}");
    }

    /** The entry of a manager that has applied this spec. */
    static FieldOwner applied(String manager, String spec) {
        return new FieldOwner(manager, "Apply", "", fields(spec).toFieldsV1());
    }

    /** The entry of a manager whose update changed the spec so. */
    static FieldOwner updated(String manager, String before, String after) {
        return new FieldOwner(
                manager,
                "Update",
                "",
                FieldSet.changed(GIZMO, spec(before), spec(after)).toFieldsV1());
    }

    static FieldSet fields(String spec) {
        return FieldSet.appliedBy(GIZMO, yaml("{spec: " + spec + "}"));
    }

    /** Runs a JSON patch as a server would. Null if a test in it fails. */
    static JsonNode patched(JsonNode object, Patch patch) {
        JsonNode result = object.deepCopy();
        for (JsonNode operation : patch.operations()) {
            String path = operation.get("path").asString();
            switch (operation.get("op").asString()) {
                case "test" -> {
                    if (!result.at(path).isMissingNode()) {
                        return null;
                    }
                }
                case "remove" -> remove(result, path);
                case "add" -> add(result, path, operation.get("value").deepCopy());
                case "move" ->
                    add(result, path, remove(result, operation.get("from").asString()));
                default -> {
                    remove(result, path);
                    add(result, path, operation.get("value").deepCopy());
                }
            }
        }
        return result;
    }

    private static JsonNode remove(JsonNode root, String path) {
        JsonNode removed = root.requiredAt(path);
        if (parent(root, path) instanceof ArrayNode list) {
            list.remove(Integer.parseInt(last(path)));
        } else {
            ((ObjectNode) parent(root, path)).remove(last(path));
        }
        return removed;
    }

    private static void add(JsonNode root, String path, JsonNode value) {
        if (parent(root, path) instanceof ArrayNode list) {
            list.insert(last(path).equals("-") ? list.size() : Integer.parseInt(last(path)), value);
        } else {
            ((ObjectNode) parent(root, path)).set(last(path), value);
        }
    }

    private static JsonNode parent(JsonNode root, String path) {
        return root.requiredAt(path.substring(0, path.lastIndexOf('/')));
    }

    private static String last(String path) {
        return path.substring(path.lastIndexOf('/') + 1).replace("~1", "/").replace("~0", "~");
    }
}
