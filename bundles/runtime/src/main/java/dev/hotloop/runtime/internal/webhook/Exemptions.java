package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The writes that are admitted without asking a webhook. An object can be older than a rule that it breaks. It must
 * still get its status, gain and lose finalizers, be orphaned, be rewritten by a migration, and finish being deleted.
 */
final class Exemptions {
    private static final List<String> IGNORED_METADATA =
            List.of("finalizers", "ownerReferences", "managedFields", "resourceVersion", "generation");

    /** kcp puts such labels on the objects that an export claims. */
    private static final String CLAIM_LABEL = "claimed.internal.apis.kcp.io/";

    private Exemptions() {}

    static boolean cover(Review review) {
        JsonNode request = review.request();
        JsonNode old = request.path("oldObject");
        return switch (review.operation()) {
            case "UPDATE" ->
                request.path("subResource").asString("").equals("status")
                        || isProbeOfMigration(request)
                        || changesNoContent(old, request.path("object"));
            case "DELETE" -> old.path("metadata").hasNonNull("deletionTimestamp");
            default -> false;
        };
    }

    /** {@code hotloop migrate} learns a field's owners by such a write. Anyone can use the name, and stores nothing by it. */
    private static boolean isProbeOfMigration(JsonNode request) {
        return request.path("dryRun").asBoolean(false)
                && request.at("/options/fieldManager").asString("").equals("hotloop-migrate");
    }

    private static boolean changesNoContent(JsonNode before, JsonNode after) {
        return before instanceof ObjectNode old
                && after instanceof ObjectNode changed
                && Json.same(content(old), content(changed))
                && owners(old).containsAll(owners(changed));
    }

    private static List<JsonNode> owners(JsonNode object) {
        return object.at("/metadata/ownerReferences").valueStream().toList();
    }

    private static JsonNode content(ObjectNode object) {
        ObjectNode metadata = object.path("metadata") instanceof ObjectNode given ? given.deepCopy() : Json.object();
        metadata.remove(IGNORED_METADATA);
        metadata.withObjectProperty("annotations").remove("kcp.io/cluster");
        ObjectNode labels = metadata.withObjectProperty("labels");
        labels.remove(labels.propertyNames().stream()
                .filter(name -> name.startsWith(CLAIM_LABEL))
                .toList());
        return Json.object().setAll(object).set("metadata", metadata);
    }
}
