package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one write can change. The trees that it gives share their branches with the trees that it is given. */
enum Part {
    /** Labels, annotations, owners, finalizers and all top-level fields but status. */
    MAIN(""),
    STATUS("status");

    private static final Set<String> APART = Set.of("apiVersion", "kind", "metadata", "status");
    private static final List<String> MAPS = List.of("labels", "annotations");
    private static final List<String> LISTS = List.of("ownerReferences", "finalizers");

    /** Empty for the main resource. */
    final String subresource;

    Part(String subresource) {
        this.subresource = subresource;
    }

    /** This part of the object, without the marks that kcp keeps on it. */
    ObjectNode of(JsonNode object) {
        ObjectNode part = Json.object();
        if (this == STATUS) {
            return object.hasNonNull("status") ? part.set("status", object.get("status")) : part;
        }
        ObjectNode metadata = part.putObject("metadata");
        for (String field : MAPS) {
            ObjectNode own = filtered(object.path("metadata").path(field), false);
            if (!own.isEmpty()) {
                metadata.set(field, own);
            }
        }
        for (String field : LISTS) {
            if (!object.path("metadata").path(field).isEmpty()) {
                metadata.set(field, object.path("metadata").get(field));
            }
        }
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!APART.contains(field.getKey())) {
                part.set(field.getKey(), field.getValue());
            }
        }
        return part;
    }

    /** The object with this part replaced. */
    ObjectNode into(ObjectNode object, JsonNode part) {
        ObjectNode whole = Json.object().setAll(object);
        if (this == STATUS) {
            whole.remove("status");
            return whole.setAll((ObjectNode) part);
        }
        whole.retain(APART).setAll((ObjectNode) part);
        ObjectNode metadata = Json.object().setAll((ObjectNode) object.path("metadata"));
        for (String field : MAPS) {
            ObjectNode entries = filtered(metadata.path(field), true)
                    .setAll(filtered(part.path("metadata").path(field), false));
            setUnlessEmpty(metadata, field, entries);
        }
        for (String field : LISTS) {
            setUnlessEmpty(metadata, field, part.path("metadata").path(field));
        }
        return whole.set("metadata", metadata);
    }

    private static void setUnlessEmpty(ObjectNode metadata, String field, JsonNode value) {
        if (value.isEmpty()) {
            metadata.remove(field);
        } else {
            metadata.set(field, value);
        }
    }

    private static ObjectNode filtered(JsonNode entries, boolean ofKcp) {
        ObjectNode kept = Json.object();
        for (Map.Entry<String, JsonNode> entry : entries.properties()) {
            String key = entry.getKey();
            if (ofKcp == (key.equals("kcp.io/cluster") || key.startsWith("claimed.internal.apis.kcp.io/"))) {
                kept.set(key, entry.getValue());
            }
        }
        return kept;
    }
}
