package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What server-side apply would make of an object, worked out here. kcp's virtual workspace turns an apply into an update
 * that removes nothing and conflicts with its own sender, so the server cannot be asked. Working it out here also shows
 * when there is nothing to send.
 */
public final class Apply {
    /** Every applied document has a name, so the metadata as a whole is never removed. */
    private static final FieldSet NAME = FieldSet.parse(Json.parse("{\"f:metadata\": {\"f:name\": {}}}"));

    private final Schema schema;
    private final JsonNode live;
    private final Ownership ownership;
    private final FieldSet desired;
    private final Map<String, FieldSet> others;
    private final FieldSet ofOthers;
    private final JsonNode result;
    private final FieldSet changed;

    /**
     * @param live the part of the object that the subresource covers
     * @param document the same part, as the manager wants it
     * @throws ApiException.Invalid if a list in the document has two items with the same keys
     */
    public Apply(Schema schema, JsonNode live, JsonNode document, Ownership ownership) {
        this.schema = schema;
        this.live = live;
        this.ownership = ownership;
        this.desired = withoutRoot(FieldSet.appliedBy(schema, document));
        this.others =
                ownership.tracked() ? ownership.others() : Map.of(Ownership.UNTRACKED, withoutRoot(everything(live)));
        this.ofOthers = others.values().stream().reduce(FieldSet.EMPTY, FieldSet::union);
        FieldSet previous = ownership.previous();
        JsonNode merged = Merge.overlay(schema, live, document);
        JsonNode pruned =
                Merge.prune(schema, merged, previous, desired.union(ofOthers).union(NAME));
        this.result = Merge.keepDefaults(schema, live, pruned);
        this.changed = FieldSet.changed(schema, live, result);
    }

    /**
     * What to remember of the object once this apply is done.
     *
     * @param stored the same part as {@code live}, as the server has it now, and {@code entries} its entries
     */
    public Map<FieldManager, Applied> toRemember(JsonNode stored, Ownership entries) {
        return entries.toRemember(desired, () -> FieldSet.changed(schema, live, stored));
    }

    public JsonNode result() {
        return result;
    }

    /** The fields that would change and that another manager owns, each with one such manager. */
    public Map<String, String> conflicts() {
        Map<String, String> conflicts = new LinkedHashMap<>();
        others.forEach((manager, fields) -> {
            if (!ownership.isOwnEditor(manager)) {
                fields.intersection(changed).paths().forEach(path -> conflicts.putIfAbsent(path, manager));
            }
        });
        return conflicts;
    }

    /** Whether the entries that the server would book by itself say something other than real apply's. */
    public boolean changesOwnership() {
        if (!ownership.tracked()) {
            return !changed.isEmpty();
        }
        FieldSet unclaimed = desired.minus(ownership.booked()).minus(changed);
        FieldSet wrong = unclaimed.union(ownership.abandoned(desired, ofOthers));
        return !ownership.lostToFolding(unclaimed).isEmpty()
                || (!wrong.isEmpty() && !wrong.intersection(everything(result)).isEmpty());
    }

    /**
     * Adds the operations that correct the entries. The server takes them on the main resource only.
     *
     * @param current the entries that the patch will meet
     */
    public void changeOwnership(Patch patch, String apiVersion, Ownership current) {
        FieldSet untracked =
                ownership.tracked() ? FieldSet.EMPTY : ofOthers.minus(changed).intersection(everything(result));
        // Fields that are no longer applied are known only from before, and those folded at once only from now.
        FieldSet unchanged = desired.minus(changed);
        FieldSet regained = ownership.lostToFolding(unchanged).union(current.lostToFolding(unchanged));
        current.rewrite(patch, apiVersion, desired, regained, untracked);
    }

    private FieldSet everything(JsonNode part) {
        return FieldSet.changed(schema, MissingNode.getInstance(), part);
    }

    /** Nobody owns the object itself, or its metadata as a whole. */
    private static FieldSet withoutRoot(FieldSet fields) {
        return fields.minus(new FieldSet(true, Map.of("f:metadata", FieldSet.LEAF)));
    }
}
