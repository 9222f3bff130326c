package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What server-side apply would make of an object, worked out here. kcp's virtual workspace turns an apply into an update
 * that removes nothing and conflicts with its own sender, so the server cannot be asked. Working it out here also shows
 * when there is nothing to send. The given trees are not changed.
 */
final class Merge {
    private final Map<String, String> contested = new LinkedHashMap<>();
    private final JsonNode result;

    Merge(JsonNode current, JsonNode desired, Ownership ownership) {
        result = fields(current, desired, ownership, "");
    }

    JsonNode result() {
        return result;
    }

    /** The changed fields that other managers own, each with one such manager. */
    Map<String, String> contested() {
        return contested;
    }

    private JsonNode value(JsonNode current, JsonNode desired, Ownership ownership, String path) {
        if (current.isObject() && desired.isObject() && !oneValue(current, ownership, path)) {
            return fields(current, desired, ownership, path);
        }
        Optional<List<String>> keys =
                current.isArray() && desired.isArray() ? listKeys(ownership, path) : Optional.empty();
        if (keys.isPresent()) {
            return items((ArrayNode) current, desired, keys.get(), ownership, path);
        }
        if (!Json.same(current, desired) && !ownership.others().isEmpty()) {
            contested.put(path, ownership.others().get(0).manager());
        }
        return desired;
    }

    private ObjectNode fields(JsonNode current, JsonNode desired, Ownership ownership, String path) {
        ObjectNode merged = Json.object();
        for (Map.Entry<String, JsonNode> field : current.properties()) {
            String name = field.getKey();
            String below = path.isEmpty() ? name : path + "." + name;
            JsonNode kept = desired.has(name)
                    ? value(field.getValue(), desired.get(name), ownership.field(name), below)
                    : leftOf(field.getValue(), ownership.field(name), below);
            if (kept != null) {
                merged.set(name, kept);
            }
        }
        desired.properties().forEach(field -> merged.putIfAbsent(field.getKey(), field.getValue()));
        return merged;
    }

    /** Items keep their places, and new ones go last. */
    private ArrayNode items(ArrayNode current, JsonNode desired, List<String> keys, Ownership ownership, String path) {
        ArrayNode merged = current.arrayNode();
        for (JsonNode item : current) {
            JsonNode wanted = twin(item, desired, keys);
            Ownership ofItem = ownership.item(item);
            String below = path + "[" + (keys.isEmpty() ? item : item.path(keys.get(0))).asString("") + "]";
            if (wanted != null) {
                merged.add(value(item, wanted, ofItem, below));
            } else if (!ofItem.mineItself() || !ofItem.others().isEmpty()) {
                ObjectNode identity = Json.object();
                keys.stream().filter(item::has).forEach(key -> identity.set(key, item.get(key)));
                merged.add(keys.isEmpty() || ofItem.whole() ? item : fields(item, identity, ofItem, below));
            }
        }
        for (JsonNode item : desired) {
            if (twin(item, current, keys) == null) {
                merged.add(item);
            }
        }
        return merged;
    }

    /** What stays of a value that the manager no longer mentions. */
    private @Nullable JsonNode leftOf(JsonNode current, Ownership ownership, String path) {
        if (ownership.mine().isEmpty()) {
            return current;
        }
        Optional<List<String>> keys = current.isArray() ? listKeys(ownership, path) : Optional.empty();
        JsonNode left;
        if (current.isObject() && !oneValue(current, ownership, path)) {
            left = fields(current, Json.object(), ownership, path);
        } else if (keys.isPresent()) {
            left = items((ArrayNode) current, Json.object(), keys.get(), ownership, path);
        } else {
            return ownership.others().isEmpty() ? null : current;
        }
        // An empty map or list that another manager made, or that was empty all along and is shared, is not ours to
        // drop.
        boolean theirs = !ownership.others().isEmpty() && !path.startsWith("metadata.");
        return left.isEmpty() && !theirs ? null : left;
    }

    private static boolean oneValue(JsonNode current, Ownership ownership, String path) {
        boolean alwaysParts =
                path.equals("metadata") || path.equals("metadata.labels") || path.equals("metadata.annotations");
        return !alwaysParts && !current.isEmpty() && ownership.whole();
    }

    private static Optional<List<String>> listKeys(Ownership ownership, String path) {
        return switch (path) {
            case "metadata.finalizers" -> Optional.of(List.of());
            case "metadata.ownerReferences" -> Optional.of(List.of("uid"));
            default -> ownership.listKeys();
        };
    }

    /** A key that one of the two lacks is one that the server fills in, such as a port's protocol. */
    private static @Nullable JsonNode twin(JsonNode item, JsonNode list, List<String> keys) {
        for (JsonNode other : list) {
            List<String> shared =
                    keys.stream().filter(key -> item.has(key) && other.has(key)).toList();
            if (shared.isEmpty()
                    ? Json.same(item, other)
                    : shared.stream().allMatch(key -> Json.same(item.get(key), other.get(key)))) {
                return other;
            }
        }
        return null;
    }
}
