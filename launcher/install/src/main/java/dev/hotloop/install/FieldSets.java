package dev.hotloop.install;

import static dev.hotloop.install.SchemaChange.below;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes {@code fieldsV1} as a set of paths, such as {@code [f:spec, f:ports, k:{"name":"a"}, f:port]}. */
final class FieldSets {
    private static final String LIST_TYPE = "x-kubernetes-list-type";
    private static final String LIST_KEYS = "x-kubernetes-list-map-keys";
    private static final String MAP_TYPE = "x-kubernetes-map-type";

    /**
     * A part of an object that can have an owner.
     *
     * @param leaf whether it is owned as a whole
     * @param common whether another version has it too, at the same path and of the same type
     */
    record Field(List<String> path, JsonPointer pointer, boolean leaf, boolean common) {
        String section() {
            return path.get(0);
        }
    }

    private FieldSets() {}

    static Set<List<String>> read(JsonNode entry) {
        Set<List<String>> paths = new LinkedHashSet<>();
        collect(List.of(), entry.path("fieldsV1"), paths);
        return paths;
    }

    static ObjectNode write(Set<List<String>> paths) {
        ObjectNode root = Documents.JSON.createObjectNode();
        List<ObjectNode> members = new ArrayList<>();
        for (List<String> path : paths) {
            ObjectNode node = root;
            for (String step : path) {
                node = node.withObjectProperty(step);
            }
            members.add(node);
        }
        members.stream().filter(node -> !node.isEmpty()).forEach(node -> node.putObject("."));
        return root;
    }

    /** The fields of an object that has the given schema, without its type and metadata. */
    static List<Field> of(JsonNode object, JsonNode schema, JsonNode otherSchema) {
        List<Field> fields = new ArrayList<>();
        object.forEachEntry((name, value) -> {
            if (!name.matches("apiVersion|kind|metadata")) {
                walk(
                        List.of("f:" + name),
                        JsonPointer.empty().appendProperty(name),
                        value,
                        FieldComparison.field(schema, name),
                        FieldComparison.field(otherSchema, name),
                        fields);
            }
        });
        return fields;
    }

    private static void collect(List<String> path, JsonNode node, Set<List<String>> paths) {
        if (!path.isEmpty() && (node.isEmpty() || node.has("."))) {
            paths.add(path);
        }
        node.forEachEntry((step, child) -> {
            if (!step.equals(".")) {
                collect(below(path, canonical(step)), child, paths);
            }
        });
    }

    /** The server escapes characters in a key that Jackson does not. */
    private static String canonical(String step) {
        return step.startsWith("k:") || step.startsWith("v:")
                ? step.substring(0, 2) + Documents.JSON.readTree(step.substring(2))
                : step;
    }

    private static void walk(
            List<String> path, JsonPointer at, JsonNode value, JsonNode schema, JsonNode other, List<Field> fields) {
        boolean common = !other.isMissingNode() && layout(schema).equals(layout(other));
        JsonNode counterpart = common ? other : Documents.JSON.missingNode();
        String listType = schema.path(LIST_TYPE).asString("atomic");
        boolean granular = value.isObject()
                ? !schema.path(MAP_TYPE).asString("").equals("atomic")
                : value.isArray() && !listType.equals("atomic");
        fields.add(new Field(path, at, !granular, common));
        if (granular && value.isObject()) {
            value.forEachEntry((name, field) -> walk(
                    below(path, "f:" + name),
                    at.appendProperty(name),
                    field,
                    FieldComparison.field(schema, name),
                    FieldComparison.field(counterpart, name),
                    fields));
        } else if (granular) {
            for (int i = 0; i < value.size(); i++) {
                JsonNode item = value.get(i);
                String step = listType.equals("set") ? "v:" + item : "k:" + keyOf(item, schema);
                walk(
                        below(path, step),
                        at.appendIndex(i),
                        item,
                        schema.path("items"),
                        counterpart.path("items"),
                        fields);
            }
        }
    }

    private static List<Object> layout(JsonNode schema) {
        return List.of(
                schema.path("type").asString("").replace("integer", "number"),
                schema.path(LIST_TYPE).asString("atomic"),
                schema.path(MAP_TYPE).asString("granular"),
                keys(schema).toList());
    }

    private static Stream<String> keys(JsonNode list) {
        return list.path(LIST_KEYS).valueStream().map(JsonNode::asString).sorted();
    }

    private static JsonNode keyOf(JsonNode item, JsonNode list) {
        ObjectNode key = Documents.JSON.createObjectNode();
        keys(list).filter(item::has).forEach(name -> key.set(name, item.get(name)));
        return key;
    }
}
