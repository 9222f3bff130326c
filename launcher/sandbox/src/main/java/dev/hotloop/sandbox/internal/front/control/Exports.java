package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Definitions;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import java.util.Comparator;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives each APIExport its identity, its endpoint slice and the definitions of its resources. */
record Exports(Catalog catalog, Writer writer, Definitions definitions) {

    boolean reconcile(JsonNode object) {
        Export export = new Export(object);
        String cluster = export.key().cluster();
        if (Meta.isDeleting(object) || catalog.isDeleting(cluster)) {
            return true;
        }
        JsonNode placed = writer.edit(
                Builtin.EXPORTS, object, copy -> catalog.pathOf(cluster).ifPresent(path -> Writer.setPath(copy, path)));
        writer.editStatus(Builtin.EXPORTS, placed, status -> {
            status.put("identityHash", export.identityHash());
            Conditions.holds(status, "IdentityValid");
        });
        writer.createIfAbsent(cluster, Builtin.SLICES, sliceOf(placed));
        try {
            return define(export);
        } catch (Refusal e) {
            // Its bindings meet the same refusal, and report it.
            return true;
        }
    }

    /**
     * Takes one step towards serving the export's resources, and tells whether all are served.
     *
     * @throws Refusal if a schema is missing or invalid
     */
    boolean define(Export export) {
        boolean served = true;
        for (GroupResource id : export.schemas().keySet()) {
            JsonNode own = schemaOf(export, id)
                    .orElseThrow(() -> Refusal.notFound(
                            "APIResourceSchema " + export.schemas().get(id) + " not found"));
            // All exports share one definition of a resource, so they must agree on whose schema it follows.
            JsonNode newest = catalog.mirror(Builtin.EXPORTS)
                    .all()
                    .flatMap(other -> schemaOf(new Export(other), id).stream())
                    .max(Comparator.comparing(Meta::version))
                    .orElse(own);
            served &= definitions.define(newest.path("spec"));
        }
        return served;
    }

    Optional<JsonNode> schemaOf(Export export, GroupResource id) {
        return Optional.ofNullable(export.schemas().get(id))
                .flatMap(name ->
                        catalog.mirror(Builtin.SCHEMAS).get(new Key(export.key().cluster(), name)));
    }

    private static ObjectNode sliceOf(JsonNode export) {
        ObjectNode slice = Json.object(Builtin.SLICES.apiVersion(), Builtin.SLICES.kind(), Meta.name(export));
        slice.withObject("/spec/export").put("name", Meta.name(export)).put("path", Meta.path(export));
        slice.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", Builtin.EXPORTS.apiVersion())
                .put("kind", Builtin.EXPORTS.kind())
                .put("name", Meta.name(export))
                .put("uid", Meta.uid(export));
        return slice;
    }
}
