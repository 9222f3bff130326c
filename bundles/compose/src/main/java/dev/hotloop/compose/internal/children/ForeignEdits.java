package dev.hotloop.compose.internal.children;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The parts of a child's spec that other managers have written. An apply leaves those alone unless it sets the same
 * field, so they take a step of their own.
 *
 * @param fieldSets what each other manager holds below {@code spec}, in the form of {@code managedFields}
 * @param exempt the top-level keys that others may set
 */
record ForeignEdits(List<JsonNode> fieldSets, Set<String> exempt) {
    private static final String FIELD = "f:";

    static ForeignEdits of(List<FieldOwner> owners, String manager, Set<String> exempt) {
        List<JsonNode> foreign = new ArrayList<>();
        for (FieldOwner owner : owners) {
            boolean own = owner.manager().equals(manager) || owner.manager().startsWith(manager + "/");
            if (!own && !owner.subresource().equals("status")) {
                foreign.add(owner.fields().path(FIELD + "spec"));
            }
        }
        return new ForeignEdits(foreign, exempt);
    }

    /** Takes those edits out of a copy of the live spec. Fields that no other manager holds, such as defaults, stay. */
    Reverted revert(JsonNode live, JsonNode desired) {
        ObjectNode spec = live instanceof ObjectNode object ? object.deepCopy() : Json.object();
        SortedSet<String> fields = new TreeSet<>();
        fieldSets.forEach(held -> revert("spec", held, spec, desired, exempt, fields));
        return new Reverted(spec, List.copyOf(fields));
    }

    private static void revert(
            String path, JsonNode held, ObjectNode live, JsonNode desired, Set<String> skip, Set<String> changed) {
        for (Map.Entry<String, JsonNode> entry : held.properties()) {
            if (!entry.getKey().startsWith(FIELD)) {
                continue;
            }
            String key = entry.getKey().substring(FIELD.length());
            JsonNode found = live.path(key);
            JsonNode wanted = desired.path(key);
            if (skip.contains(key) || found.isMissingNode() || Json.same(found, wanted)) {
                continue;
            }
            if (wanted.isMissingNode()) {
                live.remove(key);
                changed.add(path + "." + key);
            } else if (found instanceof ObjectNode inner
                    && wanted.isObject()
                    && !entry.getValue().isEmpty()) {
                revert(path + "." + key, entry.getValue(), inner, wanted, Set.of(), changed);
            } else {
                live.set(key, wanted.deepCopy());
                changed.add(path + "." + key);
            }
        }
    }

    /** The spec without the edits, and the fields that this changed, sorted. */
    record Reverted(ObjectNode spec, List<String> fields) {}
}
