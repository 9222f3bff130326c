package dev.hotloop.install;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Small steps on API objects as JSON, among them the label by which {@code install} knows its own. */
final class Documents {
    static final JsonMapper JSON = new JsonMapper();

    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String HOTLOOP = "hotloop";

    private Documents() {}

    /** An object with only its type and name, labelled as ours. */
    static ObjectNode named(String apiVersion, String kind, String name) {
        ObjectNode object =
                JSON.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata").put("name", name);
        return ours(object);
    }

    static ObjectNode ours(ObjectNode object) {
        object.withObject("/metadata/labels").put(MANAGED_BY, HOTLOOP);
        return object;
    }

    static boolean isOurs(JsonNode object) {
        return object.at("/metadata/labels").path(MANAGED_BY).asString("").equals(HOTLOOP);
    }

    static String name(JsonNode object) {
        return object.at("/metadata/name").asString("");
    }

    /** Stores a JSON object in an annotation. An empty one removes the annotation. */
    static void annotate(ObjectNode object, String key, JsonNode value) {
        if (!value.isEmpty()) {
            object.withObject("/metadata/annotations").put(key, value.toString());
        } else if (object.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(key);
        }
    }

    /** Gives an APIResourceSchema whose content has changed another name, since kcp never changes one. */
    static void extendName(ObjectNode schema, String suffix) {
        schema.withObjectProperty("metadata").put("name", name(schema).replaceFirst("\\.", "-" + suffix + "."));
    }

    static String title(JsonNode object) {
        return object.path("kind").asString("") + " " + name(object);
    }

    /** Whether {@code actual} says all that {@code wanted} does. A server adds defaults and drops what is empty. */
    static boolean says(JsonNode actual, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.properties().stream().allMatch(field -> says(actual.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            boolean same = actual.size() == wanted.size();
            for (int i = 0; same && i < wanted.size(); i++) {
                same = says(actual.path(i), wanted.path(i));
            }
            return same;
        }
        return actual.asString("").equals(wanted.asString(""));
    }
}
