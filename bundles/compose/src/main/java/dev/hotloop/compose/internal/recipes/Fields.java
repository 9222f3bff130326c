package dev.hotloop.compose.internal.recipes;

import dev.hotloop.runtime.Json;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Splits a block of a root's spec into the fields that a child has, and the rest. */
final class Fields {
    private Fields() {}

    /** A copy of those of the block's fields that are named and not null. */
    static ObjectNode pick(@Nullable Object block, Set<String> names) {
        return Json.tree(block) instanceof ObjectNode all
                ? all.deepCopy().retain(names).removeNulls()
                : Json.object();
    }

    /** The paths of the fields that {@link #pick} leaves, or the block's own path if it is no map. */
    static Stream<String> rest(String path, @Nullable Object block, Set<String> names) {
        JsonNode json = Json.tree(block);
        if (!json.isObject()) {
            return json.isNull() ? Stream.empty() : Stream.of(path);
        }
        return json.propertyNames().stream()
                .filter(name -> !names.contains(name))
                .map(name -> path + "." + name);
    }

    /** The paths of those of the named top-level fields that the spec sets. */
    static Stream<String> present(Object spec, Set<String> names) {
        return pick(spec, names).propertyNames().stream().map(name -> "spec." + name);
    }
}
