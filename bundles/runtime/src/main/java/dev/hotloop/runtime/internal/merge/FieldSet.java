package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A set of paths in an object, held as a tree, as in one entry of {@code managedFields}. Immutable.
 *
 * @param member whether the path to this node is itself in the set
 * @param children by {@linkplain Steps step}; none of them is empty
 */
public record FieldSet(boolean member, Map<String, FieldSet> children) {
    static final FieldSet EMPTY = new FieldSet(false, Map.of());
    static final FieldSet LEAF = new FieldSet(true, Map.of());

    public static FieldSet parse(JsonNode fieldsV1) {
        return fieldsV1.isEmpty() ? EMPTY : node(fieldsV1);
    }

    /** The paths that a manager owns once it has applied the value. */
    public static FieldSet appliedBy(Schema schema, JsonNode value) {
        Map<String, FieldSet> children = new HashMap<>();
        if (schema.mergesFields(value)) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                JsonNode inner = field.getValue();
                FieldSet below = appliedBy(schema.field(field.getKey()), inner);
                // A declared map is owned through its fields. An entry of a map is owned itself too.
                boolean itself = !schema.declares(field.getKey()) || (inner.isObject() && inner.isEmpty());
                put(children, Steps.field(field.getKey()), itself ? below.withItself() : below);
            }
        } else if (schema.mergesItems(value)) {
            value.forEach(item -> children.put(
                    schema.step(item), appliedBy(schema.item(), item).withItself()));
        } else {
            return LEAF;
        }
        return new FieldSet(false, children);
    }

    /** The paths that are new or have another value in {@code after}: those that the server books to their writer. */
    public static FieldSet changed(Schema schema, JsonNode before, JsonNode after) {
        if (Json.same(before, after)) {
            return EMPTY;
        }
        Map<String, FieldSet> children = new HashMap<>();
        if (schema.mergesFields(after)) {
            for (Map.Entry<String, JsonNode> field : after.properties()) {
                String name = field.getKey();
                put(children, Steps.field(name), changed(schema.field(name), before.path(name), field.getValue()));
            }
        } else if (schema.mergesItems(after)) {
            Items known = new Items(schema, before);
            for (JsonNode item : after) {
                String step = schema.step(item);
                put(children, step, changed(schema.item(), known.get(step), item));
            }
        } else {
            return LEAF;
        }
        return new FieldSet(before.getNodeType() != after.getNodeType(), children);
    }

    boolean isEmpty() {
        return !member && children.isEmpty();
    }

    FieldSet child(String step) {
        return children.getOrDefault(step, EMPTY);
    }

    FieldSet withItself() {
        return new FieldSet(true, children);
    }

    public FieldSet union(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, FieldSet> all = new HashMap<>(children);
        other.children.forEach((step, below) -> all.merge(step, below, FieldSet::union));
        return new FieldSet(member || other.member, all);
    }

    public FieldSet minus(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return this;
        }
        Map<String, FieldSet> left = new HashMap<>();
        children.forEach((step, below) -> put(left, step, below.minus(other.child(step))));
        return new FieldSet(member && !other.member, left);
    }

    public FieldSet intersection(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return EMPTY;
        }
        Map<String, FieldSet> both = new HashMap<>();
        children.forEach((step, below) -> put(both, step, below.intersection(other.child(step))));
        return new FieldSet(member && other.member, both);
    }

    /** Sorted, such as {@code spec.steps[build].image}. */
    List<String> paths() {
        List<String> paths = new ArrayList<>();
        collect("", paths);
        return paths;
    }

    public ObjectNode toFieldsV1() {
        ObjectNode json = Json.object();
        if (member && !children.isEmpty()) {
            json.putObject(".");
        }
        children.forEach((step, below) -> json.set(step, below.toFieldsV1()));
        return json;
    }

    private void collect(String path, List<String> paths) {
        if (member && !path.isEmpty()) {
            paths.add(path.substring(1));
        }
        new TreeMap<>(children).forEach((step, below) -> below.collect(path + Steps.readable(step), paths));
    }

    private static FieldSet node(JsonNode json) {
        if (json.isEmpty()) {
            return LEAF;
        }
        Map<String, FieldSet> children = new HashMap<>();
        for (Map.Entry<String, JsonNode> child : json.properties()) {
            if (!child.getKey().equals(".")) {
                children.put(Steps.respelled(child.getKey()), node(child.getValue()));
            }
        }
        return new FieldSet(json.has("."), children);
    }

    private static void put(Map<String, FieldSet> children, String step, FieldSet below) {
        if (!below.isEmpty()) {
            children.put(step, below);
        }
    }
}
