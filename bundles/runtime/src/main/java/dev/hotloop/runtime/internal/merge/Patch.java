package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a JSON patch (RFC 6902) that holds only what changes. While a schema changes, a cached copy can lack fields that
 * the stored object has at the same resource version. Such fields survive the patch, and one that would overwrite them
 * unseen is refused with 422.
 */
public final class Patch {
    /** The server takes 10,000 operations. A field that needs more than this many is replaced whole. */
    private static final int MOST_OPERATIONS = 4000;

    private final List<ObjectNode> operations = new ArrayList<>();

    /** A replaced resource version makes the server answer 409 if the object has moved on; a test would give 422. */
    public Patch(JsonNode live) {
        set("replace", "/metadata/resourceVersion", live.at("/metadata/resourceVersion"));
    }

    public List<ObjectNode> operations() {
        return operations;
    }

    /** Adds the operations that turn one state of the object into the other. */
    public Patch change(Schema schema, JsonNode before, JsonNode after) {
        fields(schema, "", before, after);
        return this;
    }

    void set(String operation, String path, JsonNode value) {
        operation(operation, path).set("value", value);
    }

    void remove(String path) {
        operation("remove", path);
    }

    private void value(Schema schema, String path, JsonNode before, JsonNode after) {
        if (Json.same(before, after)) {
            return;
        }
        int start = operations.size();
        if (before.isObject() && after.isObject()) {
            fields(schema, path, before, after);
        } else if (before.isArray() && after.isArray()) {
            items(schema, path, before, after);
        }
        int count = operations.size() - start;
        if (count == 0 || (count > MOST_OPERATIONS && !path.equals("/metadata"))) {
            operations.subList(start, operations.size()).clear();
            set("replace", path, after);
        }
    }

    private void fields(Schema schema, String path, JsonNode before, JsonNode after) {
        for (String name : before.propertyNames()) {
            if (!after.has(name)) {
                remove(below(path, name));
            }
        }
        for (Map.Entry<String, JsonNode> field : after.properties()) {
            String name = field.getKey();
            if (before.has(name)) {
                value(schema.field(name), below(path, name), before.get(name), field.getValue());
                continue;
            }
            // No schema hides metadata, or an entry of a map that is itself visible.
            if (!path.startsWith("/metadata") && schema.elements == null) {
                set("test", below(path, name), Json.tree(null));
            }
            set("add", below(path, name), field.getValue());
        }
    }

    private void items(Schema schema, String path, JsonNode before, JsonNode after) {
        int[] origins = Pairing.ofVersions(schema, before, after);
        Set<Integer> kept = Arrays.stream(origins).boxed().collect(Collectors.toSet());
        // The list as the operations so far leave it: each item's index in `before`, or NEW.
        List<Integer> order = new ArrayList<>();
        for (int was = 0; was < before.size(); was++) {
            if (kept.contains(was)) {
                order.add(was);
            } else {
                remove(path + "/" + order.size());
            }
        }
        for (int at = 0; at < origins.length; at++) {
            String place = path + "/" + at;
            if (origins[at] == Pairing.NEW) {
                order.add(at, Pairing.NEW);
                set("add", place, after.get(at));
                continue;
            }
            int now = at + order.subList(at, order.size()).indexOf(origins[at]);
            if (now != at) {
                order.add(at, order.remove(now));
                operation("move", place).put("from", path + "/" + now);
            }
            value(schema.item(), place, before.get(origins[at]), after.get(at));
        }
    }

    private ObjectNode operation(String name, String path) {
        ObjectNode operation = Json.object().put("op", name).put("path", path);
        operations.add(operation);
        return operation;
    }

    private static String below(String path, String name) {
        return path + "/" + name.replace("~", "~0").replace("/", "~1");
    }
}
