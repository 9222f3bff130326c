package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.merge.Apply;
import dev.hotloop.runtime.internal.merge.FieldManager;
import dev.hotloop.runtime.internal.merge.Ownership;
import dev.hotloop.runtime.internal.merge.Patch;
import dev.hotloop.runtime.internal.merge.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One manager's apply to one part of one object. It sends nothing if nothing would change, and otherwise one request. A
 * status whose fields are shared with another manager can take a second, since the server accepts {@code managedFields}
 * only on the main resource.
 */
record Applier(Update update, String manager) {

    /** @param document the whole object as it would be created */
    Stored apply(ObjectNode document, boolean force) {
        return update.attempt(current -> {
            if (mayCreate(current)) {
                return create(document);
            }
            Stored stored = update.meant(current);
            return write(plan(stored, stored.tree(), document), force);
        });
    }

    /** Like {@link #applyChild(ObjectNode, Parent)}, on a service cluster. */
    @Nullable
    Stored applyChild(ObjectNode document, DistantParent parent) {
        Confinement confinement = Objects.requireNonNull(update.remote().confinement());
        parent.requireIn(confinement);
        ObjectNode owned = parent.owning(
                parent.deleting()
                        ? confinement.place(document)
                        : update.remote().prepare(document));
        return update.<@Nullable Stored>attempt(current -> {
            if (current == null && parent.deleting()) {
                return null;
            }
            if (mayCreate(current)) {
                return create(owned);
            }
            Stored child = update.meant(current);
            ObjectNode object = child.tree();
            if (parent.controls(object)) {
                return write(plan(child, object, owned), true);
            }
            throw parent.succeedsOwnerOf(object)
                    ? new ApiException.Unavailable(
                            describe() + " belongs to a deleted owner of the same name, and is yet to go.")
                    : notControlled();
        });
    }

    /** Null if the child is missing and its owner is being deleted. */
    @Nullable
    Stored applyChild(ObjectNode document, Parent parent) {
        parent.requireSameWorkspace(update);
        return update.<@Nullable Stored>attempt(current -> {
            if (current == null && parent.deleting()) {
                return null;
            }
            if (mayCreate(current)) {
                return create(parent.owning(document, true));
            }
            Stored child = update.meant(current);
            ObjectNode object = child.tree();
            JsonNode reference = parent.referenceIn(object);
            if (reference.isMissingNode()) {
                throw notControlled();
            }
            // A stored child without the flag gets it with its next change, and is not written for that alone.
            boolean blocking = reference.path("blockOwnerDeletion").asBoolean(false);
            Plan plan = plan(child, object, parent.owning(document, blocking));
            return write(
                    blocking || !plan.changesValues ? plan : plan(child, object, parent.owning(document, true)), true);
        });
    }

    /**
     * @param object the stored object's JSON, and {@code changed} the same after the apply
     * @param desired the part of the document that is applied
     */
    private record Plan(
            Stored stored,
            ObjectNode object,
            ObjectNode changed,
            JsonNode desired,
            Schema schema,
            Ownership ownership,
            Apply apply,
            boolean changesValues) {}

    private Plan plan(Stored stored, ObjectNode object, ObjectNode document) {
        ObjectNode desired = update.part().of(document);
        Schema schema = update.schema(desired);
        JsonNode live = update.part().of(object);
        Ownership ownership = ownership(stored).acrossVersions(stored.owners().notIn(apiVersion()), schema, live);
        Apply apply = merge(schema, live, desired, ownership);
        ObjectNode changed = update.part().into(object, apply.result());
        return new Plan(stored, object, changed, desired, schema, ownership, apply, !Json.same(changed, object));
    }

    private boolean mayCreate(@Nullable Stored current) {
        return current == null && update.uid() == null && update.part() == Part.MAIN;
    }

    private Stored create(ObjectNode document) {
        ObjectNode desired = Part.MAIN.of(document);
        Ownership none = new Ownership(List.of(), fieldManager(), Map.of());
        Apply apply = merge(update.schema(desired), Json.object(), desired, none);
        return remember(update.create(manager, document), desired, apply);
    }

    private Stored write(Plan plan, boolean force) {
        Stored stored = plan.stored;
        Apply apply = plan.apply;
        ApplyHistory.Id id = id(stored);
        ApplyHistory history = history();
        if (plan.changesValues
                && history.altered.explains(id, plan.desired, update.part().of(plan.object))) {
            return stored;
        }
        Map<String, String> conflicts = force ? Map.of() : apply.conflicts();
        if (!conflicts.isEmpty()) {
            history.update(stored.uid(), known -> plan.ownership.with(known).toRemember());
            throw conflict(conflicts);
        }
        boolean changesOwnership = apply.changesOwnership()
                && (plan.changesValues || !history.booked.explains(id, plan.desired, entries(stored)));
        if (!plan.changesValues && !changesOwnership) {
            note(stored, apply.result(), apply, plan.ownership);
            return stored;
        }
        if (plan.changesValues) {
            Patch patch = new Patch(plan.object).change(plan.schema, plan.object, plan.changed);
            if (changesOwnership && update.part() == Part.MAIN) {
                apply.changeOwnership(patch, apiVersion(), plan.ownership);
                changesOwnership = false;
            }
            stored = remember(send(update, stored, plan.changed, patch), plan.desired, apply);
        }
        if (changesOwnership && !isDryRun()) {
            ObjectNode object = stored.tree();
            Patch patch = new Patch(object);
            apply.changeOwnership(patch, apiVersion(), ownership(stored));
            stored = remember(send(update.main(), stored, object, patch), plan.desired, apply);
            history.booked.note(id, plan.desired, entries(stored));
        }
        return stored;
    }

    /** What is remembered of the last apply would be wrong after a write that landed unseen. */
    private Stored send(Update target, Stored before, JsonNode changed, Patch patch) {
        try {
            return target.patch(before, changed, manager, patch);
        } catch (ApiException.Unavailable e) {
            history().forget(before.uid());
            throw e;
        }
    }

    private Stored remember(Stored stored, JsonNode desired, Apply apply) {
        JsonNode kept = update.part().of(stored.tree());
        note(stored, kept, apply, ownership(stored));
        if (!isDryRun() && !Json.same(kept, apply.result())) {
            history().altered.note(id(stored), desired, kept);
        }
        return stored;
    }

    private void note(Stored stored, JsonNode part, Apply apply, Ownership entries) {
        if (!isDryRun()) {
            history().update(stored.uid(), known -> apply.toRemember(part, entries.with(known)));
        }
    }

    private Apply merge(Schema schema, JsonNode live, JsonNode desired, Ownership ownership) {
        try {
            return new Apply(schema, live, desired, ownership);
        } catch (ApiException.Invalid e) {
            throw new ApiException.Invalid("Cannot apply " + describe() + ": " + e.getMessage());
        }
    }

    private Ownership ownership(Stored stored) {
        return new Ownership(
                stored.owners().entries(), fieldManager(), history().of(stored.uid()));
    }

    /** Stands for the object's {@code managedFields}. */
    private static JsonNode entries(Stored stored) {
        return Json.tree(stored.owners().hashCode());
    }

    private ApplyHistory.Id id(Stored stored) {
        return new ApplyHistory.Id(stored.uid(), fieldManager());
    }

    private FieldManager fieldManager() {
        return new FieldManager(manager, update.part().subresource);
    }

    private ApplyHistory history() {
        return update.remote().clients().history;
    }

    private boolean isDryRun() {
        return update.remote().session().dryRun();
    }

    private String apiVersion() {
        return update.remote().resource().apiVersion();
    }

    private String describe() {
        return update.remote().describe(update.key());
    }

    private ApiException notControlled() {
        return new ApiException.Exists(
                describe() + " exists and is not controlled by this owner. Delete it, or use another name.");
    }

    private ApiException conflict(Map<String, String> conflicts) {
        String fields = conflicts.entrySet().stream()
                .map(field -> field.getKey() + " belongs to " + field.getValue())
                .collect(Collectors.joining(", "));
        return new ApiException.Conflict(
                "Cannot apply " + describe() + ": " + fields + ". Leave that out, or use forceApply.",
                List.copyOf(conflicts.keySet()));
    }
}
