package dev.hotloop.sandbox.internal.front.storage;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Schemas for kcp's own kinds. They keep any field, and give kubectl its columns. */
public final class KcpSchemas {
    private KcpSchemas() {}

    /** In the form of an APIResourceSchema's {@code spec}. */
    public static JsonNode of(Resource resource) {
        ObjectNode spec = Json.object().put("group", resource.id().group()).put("scope", "Cluster");
        spec.putObject("names").put("plural", resource.id().plural()).put("kind", resource.kind());
        ObjectNode version = spec.putArray("versions").addObject();
        version.put("name", resource.versions().get(0)).put("served", true).put("storage", true);
        version.putObject("subresources").putObject("status");
        ObjectNode parts = version.putObject("schema").put("type", "object").putObject("properties");
        for (String part : List.of("spec", "status")) {
            parts.putObject(part).put("type", "object").put("x-kubernetes-preserve-unknown-fields", true);
        }
        ArrayNode columns = version.putArray("additionalPrinterColumns");
        if (List.of(Builtin.WORKSPACES, Builtin.LOGICAL_CLUSTERS, Builtin.BINDINGS)
                .contains(resource)) {
            columns.addObject().put("name", "Phase").put("type", "string").put("jsonPath", ".status.phase");
        }
        if (resource.equals(Builtin.WORKSPACES)) {
            columns.addObject().put("name", "URL").put("type", "string").put("jsonPath", ".spec.URL");
        }
        columns.addObject().put("name", "Age").put("type", "date").put("jsonPath", ".metadata.creationTimestamp");
        return spec;
    }
}
