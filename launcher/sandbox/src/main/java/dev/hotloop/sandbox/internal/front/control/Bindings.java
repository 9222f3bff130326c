package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Binds each APIBinding to its export, and deletes the bound objects before the binding goes. */
record Bindings(Catalog catalog, Writer writer, ClusterContents contents, Exports exports, ClaimLabels claimLabels) {
    private static final String FINALIZER = "apis.kcp.io/apibinding-finalizer";

    boolean reconcile(JsonNode object) {
        if (Meta.isDeleting(object)) {
            return unbind(new Binding(object));
        }
        Binding binding = new Binding(writer.edit(Builtin.BINDINGS, object, copy -> {
            Writer.hold(copy, FINALIZER);
            catalog.pathOf(Meta.cluster(object)).ifPresent(path -> Writer.setPath(copy, path));
        }));
        Optional<Export> export = catalog.exportKeyOf(binding).flatMap(catalog::export);
        if (export.isEmpty()) {
            fail(
                    binding,
                    "APIExportValid",
                    "APIExportNotFound",
                    "APIExport " + binding.exportPath() + "|" + binding.exportName() + " not found");
            return true;
        }
        Optional<GroupResource> taken = export.get().schemas().keySet().stream()
                .filter(id -> !binding.serves(id)
                        && catalog.bindingsIn(binding.cluster()).anyMatch(other -> other.serves(id)))
                .findFirst();
        if (taken.isPresent()) {
            fail(
                    binding,
                    "BindingUpToDate",
                    "NamingConflicts",
                    taken.get() + " is already bound by another APIBinding");
            return false;
        }
        try {
            if (!exports.define(export.get())) {
                return false;
            }
        } catch (Refusal refusal) {
            fail(binding, "APIExportValid", "APIResourceSchemaInvalid", String.valueOf(refusal.getMessage()));
            return false;
        }
        bind(binding, export.get());
        return true;
    }

    /** Two writes, so that the front serves the resources before any client can see that it is {@code Bound}. */
    private void bind(Binding binding, Export export) {
        Binding serving = new Binding(writer.editStatus(Builtin.BINDINGS, binding.object(), status -> {
            status.putIfAbsent("phase", status.stringNode("Binding"));
            status.put("apiExportClusterName", export.key().cluster());
            export.schemas().keySet().forEach(id -> noteBound(status.withArrayProperty("boundResources"), export, id));
        }));
        List<JsonNode> applied = claimLabels.apply(serving, export);
        writer.editStatus(Builtin.BINDINGS, serving.object(), status -> {
            status.put("phase", "Bound");
            status.set("appliedPermissionClaims", Json.array(applied));
            status.set(
                    "exportPermissionClaims",
                    Json.array(export.object()
                            .at("/spec/permissionClaims")
                            .valueStream()
                            .toList()));
            Conditions.holds(status, "Ready", "APIExportValid", "BindingUpToDate", "InitialBindingCompleted");
            Conditions.holds(status, "PermissionClaimsValid", "PermissionClaimsApplied");
        });
    }

    /** A resource that its export has dropped stays bound, as on kcp, so that its objects stay reachable. */
    private void noteBound(ArrayNode bound, Export export, GroupResource id) {
        JsonNode schema = exports.schemaOf(export, id).orElseThrow(Refusal::noSuchResource);
        ObjectNode entry = bound.valueStream()
                .filter(old -> Binding.idOf(old).equals(id))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(() -> bound.addObject().put("group", id.group()).put("resource", id.plural()));
        entry.putObject("schema")
                .put("name", Meta.name(schema))
                .put("UID", Meta.uid(schema))
                .put("identityHash", export.identityHash());
    }

    private void fail(Binding binding, String condition, String reason, String message) {
        writer.editStatus(Builtin.BINDINGS, binding.object(), status -> {
            Conditions.fails(status, condition, reason, message);
            if (!Json.text(status, "phase").equals("Bound")) {
                status.put("phase", "Binding");
                Conditions.fails(status, "InitialBindingCompleted", reason, message);
                Conditions.fails(status, "Ready", reason, message);
            }
        });
    }

    private boolean unbind(Binding binding) {
        boolean empty = true;
        for (Resource resource :
                binding.resources().flatMap(id -> catalog.resource(id).stream()).toList()) {
            empty &= contents.purge(binding.cluster(), resource);
        }
        if (empty) {
            writer.edit(Builtin.BINDINGS, binding.object(), copy -> Writer.release(copy, FINALIZER));
        }
        return empty;
    }
}
