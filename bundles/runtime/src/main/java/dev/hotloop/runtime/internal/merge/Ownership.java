package dev.hotloop.runtime.internal.merge;

import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object's {@code managedFields}, as one manager who applies to one subresource sees them.
 *
 * <p>The server books whatever a patch changes to the sender's <i>Update</i> entry. A field that the manager applies
 * without changing it is in its <i>Apply</i> entry, which the manager writes itself. It owns the two together.
 */
public final class Ownership {
    /** The server folds its oldest Update entries into this one, to keep ten at most. */
    private static final String FOLDED = "ancient-changes";
    /** Server-side apply books to this manager what an object without entries has. */
    static final String UNTRACKED = "before-first-apply";

    private static final String ENTRIES = "/metadata/managedFields";

    private final List<FieldOwner> entries;
    private final FieldManager manager;
    private final Map<FieldManager, Applied> remembered;
    private final Map<FieldManager, FieldSet> applyEntries = new HashMap<>();
    private final Map<FieldManager, FieldSet> updateEntries = new HashMap<>();
    private FieldSet folded = FieldSet.EMPTY;

    /** @param remembered the last applies to this object that the host knows of */
    public Ownership(List<FieldOwner> entries, FieldManager manager, Map<FieldManager, Applied> remembered) {
        this.entries = entries;
        this.manager = manager;
        this.remembered = remembered;
        for (FieldOwner entry : entries) {
            FieldSet fields = FieldSet.parse(entry.fields());
            if (entry.manager().equals(FOLDED)) {
                folded = folded.union(fields);
            } else {
                (entry.operation().equals("Apply") ? applyEntries : updateEntries)
                        .merge(managerOf(entry), fields, FieldSet::union);
            }
        }
    }

    /** The same entries, with other last applies. */
    public Ownership with(Map<FieldManager, Applied> known) {
        return known.equals(remembered) ? this : new Ownership(entries, manager, known);
    }

    /**
     * For a manager that wrote the status in another version of the kind, where a field may have had another name. The
     * status fields that no other manager owns count as its own, so that its next apply removes those that it leaves out.
     * That does not hold outside the status, where a field without an owner may be a tenant's.
     *
     * @param otherVersion the positions of the entries that are in another version than {@code live}
     */
    public Ownership acrossVersions(List<Integer> otherVersion, Schema schema, JsonNode live) {
        List<Integer> inStatus = otherVersion.stream()
                .filter(at -> entries.get(at).fields().has("f:status"))
                .toList();
        if (manager.subresource().isEmpty()
                || inStatus.isEmpty()
                || !inStatus.stream().allMatch(at -> managerOf(entries.get(at)).equals(manager))) {
            return this;
        }
        FieldSet unowned =
                others().values().stream().reduce(FieldSet.changed(schema, Json.object(), live), FieldSet::minus);
        List<FieldOwner> read = new ArrayList<>(entries);
        FieldOwner own = entries.get(inStatus.get(0));
        FieldSet fields = FieldSet.parse(own.fields()).union(unowned);
        read.set(
                inStatus.get(0),
                new FieldOwner(own.manager(), own.operation(), own.subresource(), fields.toFieldsV1()));
        return new Ownership(read, manager, remembered);
    }

    /** What to remember now: of each manager's last apply, what it still owns. */
    public Map<FieldManager, Applied> toRemember() {
        return stillOwned(folded);
    }

    /**
     * The same, when these entries are the outcome of an apply.
     *
     * @param written gives what that apply changed
     */
    Map<FieldManager, Applied> toRemember(FieldSet applied, Supplier<FieldSet> written) {
        FieldSet foldedAtOnce = folded.isEmpty() ? folded : folded.intersection(written.get());
        Map<FieldManager, Applied> all = stillOwned(folded.minus(foldedAtOnce));
        FieldSet foldedEarlier = folded.intersection(
                remembered.getOrDefault(manager, Applied.NOTHING).extra());
        FieldSet booked = entry(updateEntries, manager).union(foldedAtOnce).union(foldedEarlier);
        // A field that it only shares with a folded manager must not be taken back as its own.
        FieldSet ofOthers = folded.minus(foldedAtOnce).minus(lostToFolding(applied));
        all.put(manager, new Applied(applied.minus(ofOthers), booked.minus(applied)));
        return all;
    }

    private Map<FieldManager, Applied> stillOwned(FieldSet unnamed) {
        Map<FieldManager, Applied> all = new HashMap<>();
        remembered.forEach(
                (other, last) -> all.put(other, last.within(bookedTo(other).union(unnamed))));
        return all;
    }

    /** Whether the server keeps entries at all. It starts again only when it is given one. */
    boolean tracked() {
        return !entries.isEmpty();
    }

    FieldSet booked() {
        return bookedTo(manager);
    }

    /** What the manager applied last time, and nobody has taken from it since. */
    FieldSet previous() {
        FieldSet all = appliedBy(manager);
        FieldSet status = new FieldSet(false, Map.of("f:status", all.child("f:status")));
        return manager.subresource().isEmpty() ? all.minus(status) : all.intersection(status);
    }

    /** What other managers own, sorted by their names. */
    Map<String, FieldSet> others() {
        Map<String, FieldSet> others = new TreeMap<>();
        Stream.of(applyEntries, updateEntries, remembered)
                .flatMap(managers -> managers.keySet().stream())
                .distinct()
                .filter(other -> !other.equals(manager))
                .forEach(other -> others.merge(other.name(), appliedBy(other), FieldSet::union));
        others.put(FOLDED, remembered.keySet().stream().map(this::foldedOf).reduce(folded, FieldSet::minus));
        return others;
    }

    boolean isOwnEditor(String other) {
        return other.equals(FieldManager.editorOf(manager.name()));
    }

    /**
     * The part of the folded entry that was this manager's.
     *
     * @param unchanged what it applies without changing it. That is taken to be its own if the object is not remembered.
     */
    FieldSet lostToFolding(FieldSet unchanged) {
        return remembered.isEmpty() ? folded.intersection(unchanged).minus(booked()) : foldedOf(manager);
    }

    /** What the manager's entries would still claim wrongly, if it survives: it is no longer applied, but others' too. */
    FieldSet abandoned(FieldSet desired, FieldSet ofOthers) {
        return entry(applyEntries, manager)
                .union(entry(updateEntries, manager).intersection(ofOthers))
                .minus(desired);
    }

    /** What real apply would have booked to a manager. For one that is not remembered, simply its entries. */
    private FieldSet appliedBy(FieldManager other) {
        FieldSet extra = remembered.getOrDefault(other, Applied.NOTHING).extra();
        return entry(updateEntries, other).union(foldedOf(other)).minus(extra).union(entry(applyEntries, other));
    }

    private FieldSet foldedOf(FieldManager other) {
        if (folded.isEmpty()) {
            return folded;
        }
        return folded.intersection(
                        remembered.getOrDefault(other, Applied.NOTHING).all())
                .minus(bookedTo(other));
    }

    private FieldSet bookedTo(FieldManager other) {
        return entry(applyEntries, other).union(entry(updateEntries, other));
    }

    private static FieldSet entry(Map<FieldManager, FieldSet> entries, FieldManager manager) {
        return entries.getOrDefault(manager, FieldSet.EMPTY);
    }

    /**
     * Adds the operations that leave the manager with one Apply entry.
     *
     * @param untracked what an object without entries had before this apply
     */
    void rewrite(Patch patch, String apiVersion, FieldSet desired, FieldSet regained, FieldSet untracked) {
        if (entries.isEmpty()) {
            patch.set("add", ENTRIES, Json.tree(List.of()));
        }
        for (int at = entries.size() - 1; at >= 0; at--) {
            FieldOwner entry = entries.get(at);
            if (managerOf(entry).equals(manager)) {
                patch.remove(ENTRIES + "/" + at);
            } else if (entry.manager().equals(FOLDED) && !regained.isEmpty()) {
                FieldSet left = FieldSet.parse(entry.fields()).minus(regained);
                patch.set("replace", ENTRIES + "/" + at + "/fieldsV1", left.toFieldsV1());
            }
        }
        if (!untracked.isEmpty()) {
            patch.set("add", ENTRIES + "/-", json(UNTRACKED, "Update", apiVersion, untracked));
        }
        // Sent even if it is empty. The server then drops it, where it would ignore an empty list of entries.
        patch.set("add", ENTRIES + "/-", json(manager.name(), "Apply", apiVersion, desired));
    }

    private ObjectNode json(String name, String operation, String apiVersion, FieldSet fields) {
        ObjectNode entry = Json.object()
                .put("manager", name)
                .put("operation", operation)
                .put("apiVersion", apiVersion)
                .put("time", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", fields.toFieldsV1());
        return manager.subresource().isEmpty() ? entry : entry.put("subresource", manager.subresource());
    }

    private static FieldManager managerOf(FieldOwner entry) {
        return new FieldManager(entry.manager(), entry.subresource());
    }
}
