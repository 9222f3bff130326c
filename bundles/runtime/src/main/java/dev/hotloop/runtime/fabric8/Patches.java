package dev.hotloop.runtime.fabric8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out what a patch makes of an object, so that a plan can show it and the client can send the difference. */
final class Patches {
    private Patches() {}

    static boolean isApply(String contentType) {
        return contentType.startsWith("application/apply-patch+");
    }

    static boolean isJsonPatch(String contentType) {
        return contentType.startsWith("application/json-patch+json");
    }

    static ObjectNode apply(String contentType, JsonNode patch, ObjectNode object) {
        if (isJsonPatch(contentType)) {
            try {
                return (ObjectNode) JsonPatch.apply(patch, object);
            } catch (JsonPatchException e) {
                // Its message can quote a Secret's values.
                throw new ApiException.Invalid(
                        "The JSON patch does not fit the object: a test fails or a path is missing.");
            }
        }
        if (!contentType.startsWith("application/merge-patch+json") && !isPlain(patch)) {
            throw new UnsupportedOperationException("A strategic merge patch with lists or directives is not supported."
                    + " Use edit, serverSideApply, a JSON patch or a JSON merge patch.");
        }
        return (ObjectNode) merge(object, patch);
    }

    /** Whether it means the same as a strategic and as a JSON merge patch. */
    private static boolean isPlain(JsonNode patch) {
        return !patch.isArray()
                && patch.propertyStream()
                        .allMatch(field -> !field.getKey().startsWith("$") && isPlain(field.getValue()));
    }

    /** RFC 7386. */
    private static JsonNode merge(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode merged = target instanceof ObjectNode object ? object : Json.object();
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            if (field.getValue().isNull()) {
                merged.remove(field.getKey());
            } else {
                merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
            }
        }
        return merged;
    }
}
