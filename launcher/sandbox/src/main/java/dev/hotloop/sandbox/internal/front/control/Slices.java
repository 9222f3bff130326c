package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Lists the virtual workspace's URL in an endpoint slice for as long as its export has a binding.
 *
 * @param url the front's own
 */
record Slices(String url, Catalog catalog, Writer writer) {

    static String exportName(JsonNode slice) {
        return Json.text(slice, "spec", "export", "name");
    }

    boolean reconcile(JsonNode slice) {
        String path = Json.text(slice, "spec", "export", "path");
        Optional<Key> export = catalog.resolve(path.isEmpty() ? Meta.cluster(slice) : path)
                .map(cluster -> new Key(cluster, exportName(slice)))
                .filter(key -> catalog.export(key).isPresent());
        writer.editStatus(Builtin.SLICES, slice, status -> {
            status.remove("endpoints");
            if (export.isEmpty()) {
                Conditions.fails(
                        status, "APIExportValid", "APIExportNotFound", "APIExport " + exportName(slice) + " not found");
                return;
            }
            Key key = export.get();
            Conditions.holds(status, "APIExportValid", "PartitionValid");
            if (catalog.bindings().anyMatch(binding -> binding.isTo(key))) {
                status.putArray("endpoints")
                        .addObject()
                        .put("url", url + "/services/apiexport/" + key.cluster() + "/" + key.name());
            }
        });
        return true;
    }
}
