package dev.hotloop.contracts.kinds;

import dev.hotloop.runtime.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The copies that the records' constructors take. Maps keep their order. */
final class Copies {
    private Copies() {}

    static <V> Map<String, V> ofMap(Map<String, V> map) {
        return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(map));
    }

    static Map<String, JsonNode> ofTrees(Map<String, JsonNode> trees) {
        Map<String, JsonNode> copy = new LinkedHashMap<>(trees);
        copy.replaceAll((key, tree) -> Json.tree(tree));
        return Collections.unmodifiableMap(copy);
    }

    /** A missing node, as {@code path} returns it, counts as absent. */
    static @Nullable JsonNode ofTree(@Nullable JsonNode tree) {
        return tree == null || tree.isMissingNode() ? null : tree.deepCopy();
    }

    static @Nullable ObjectNode ofTree(@Nullable ObjectNode tree) {
        return tree == null ? null : tree.deepCopy();
    }

    static JsonNode orEmptyObject(@Nullable JsonNode tree) {
        return tree == null || tree.isMissingNode() ? Json.object() : tree.deepCopy();
    }
}
