package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.merge.Apply;
import dev.hotloop.runtime.internal.merge.FieldManager;
import dev.hotloop.runtime.internal.merge.FieldSet;
import dev.hotloop.runtime.internal.merge.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps {@code managedFields} through one manager's write, with the runtime's own field sets and merge. */
record ManagedFields(ServedKind kind, FieldManager manager) {
    private static final List<String> OWNABLE_METADATA =
            List.of("labels", "annotations", "finalizers", "ownerReferences");
    /** Nobody owns the object itself, or its metadata as a whole. */
    private static final FieldSet ROOT = FieldSet.parse(Json.parse("{\".\": {}, \"f:metadata\": {}}"));

    /** The object as a server-side apply of the document leaves it. */
    ObjectNode apply(ObjectNode live, ObjectNode document, boolean force) {
        // To the runtime a manager's Update entry is part of what it applied. To a server it is another manager's.
        List<FieldOwner> entries = entries(live).stream()
                .map(entry -> entry.operation().equals("Apply")
                        ? entry
                        : new FieldOwner(
                                entry.manager() + " (Update)", entry.operation(), entry.subresource(), entry.fields()))
                .toList();
        Apply apply;
        try {
            apply = new Apply(
                    kind.schema(), ownable(live), applied(document), new Ownership(entries, manager, Map.of()));
        } catch (ApiException.Invalid e) {
            throw Refusal.invalid("the applied object", String.valueOf(e.getMessage()));
        }
        if (!force && !apply.conflicts().isEmpty()) {
            throw Refusal.conflict("Apply failed, since these fields have other managers: " + apply.conflicts());
        }
        ObjectNode merged = (ObjectNode) apply.result().deepCopy();
        ObjectNode metadata = (ObjectNode) live.path("metadata").deepCopy();
        merged.withObjectProperty("metadata").setAll(metadata.without(OWNABLE_METADATA));
        return merged;
    }

    /**
     * Writes the entries of {@code after}. An update gains what it has changed, an apply has what its document has, and
     * all others lose what has changed or gone.
     *
     * @param before empty for a new object
     * @param document null unless the write is an apply
     */
    void book(ObjectNode before, ObjectNode after, @Nullable ObjectNode document) {
        boolean replaces = manager.subresource().isEmpty() && !entries(after).isEmpty();
        JsonNode booked = (replaces ? after : before).at("/metadata/managedFields");
        List<FieldOwner> entries = entries(replaces ? after : before);
        String current = kind.resource().apiVersion();
        FieldSet changed = FieldSet.changed(kind.schema(), ownable(before), ownable(after));
        FieldSet present = FieldSet.changed(kind.schema(), MissingNode.getInstance(), ownable(after));
        String operation = document == null ? "Update" : "Apply";
        FieldSet own = document == null ? changed : FieldSet.appliedBy(kind.schema(), applied(document));
        List<ObjectNode> next = new ArrayList<>();
        int place = -1;
        for (int at = 0; at < entries.size(); at++) {
            FieldOwner entry = entries.get(at);
            String version = booked.path(at).path("apiVersion").asString(current);
            // Of an entry in another version, only the fields that have the same path in both are followed.
            FieldSet left = FieldSet.parse(entry.fields()).minus(changed);
            left = version.equals(current) ? left.intersection(present) : left;
            if (entry.operation().equals(operation)
                    && (document != null || version.equals(current))
                    && manager.equals(new FieldManager(entry.manager(), entry.subresource()))) {
                own = document == null ? own.union(left) : own;
                place = next.size();
            } else {
                next.add(json(
                        new FieldOwner(entry.manager(), entry.operation(), entry.subresource(), left.toFieldsV1()),
                        version));
            }
        }
        // A server does not start to keep entries in the middle of an object's life, unless someone applies.
        if (!entries.isEmpty() || before.isEmpty() || document != null) {
            next.add(
                    place < 0 ? next.size() : place,
                    json(
                            new FieldOwner(
                                    manager.name(),
                                    operation,
                                    manager.subresource(),
                                    own.minus(ROOT).toFieldsV1()),
                            current));
        }
        ArrayNode json = after.withObjectProperty("metadata").putArray("managedFields");
        next.stream().filter(entry -> !entry.path("fieldsV1").isEmpty()).forEach(json::add);
    }

    /** The part of the document that this subresource takes. */
    private ObjectNode applied(ObjectNode document) {
        ObjectNode part = ownable(document);
        return manager.subresource().isEmpty()
                ? part.without(kind.hasStatus() ? List.of("status") : List.of())
                : part.retain("status");
    }

    private static ObjectNode ownable(ObjectNode object) {
        ObjectNode part = object.deepCopy().without(List.of("apiVersion", "kind"));
        ObjectNode metadata = part.withObjectProperty("metadata").retain(OWNABLE_METADATA);
        metadata.removeIf(JsonNode::isEmpty);
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove(Storage.CLUSTER_ANNOTATION);
        }
        return part;
    }

    private static List<FieldOwner> entries(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .map(entry -> new FieldOwner(
                        entry.path("manager").asString(""),
                        entry.path("operation").asString(""),
                        entry.path("subresource").asString(""),
                        entry.path("fieldsV1")))
                .toList();
    }

    private static ObjectNode json(FieldOwner entry, String apiVersion) {
        ObjectNode json = Json.object()
                .put("manager", entry.manager())
                .put("operation", entry.operation())
                .put("apiVersion", apiVersion)
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", entry.fields());
        return entry.subresource().isEmpty() ? json : json.put("subresource", entry.subresource());
    }
}
