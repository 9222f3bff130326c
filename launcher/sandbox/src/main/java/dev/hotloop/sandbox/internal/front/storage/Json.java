package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Reply;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reading and writing the JSON trees that the front works on. */
public final class Json {
    private static final JsonMapper MAPPER = new JsonMapper();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** An object with nothing but its type and name. */
    public static ObjectNode object(String apiVersion, String kind, String name) {
        ObjectNode object = object().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata").put("name", name);
        return object;
    }

    public static ArrayNode array(Collection<?> values) {
        ArrayNode array = MAPPER.createArrayNode();
        values.forEach(value -> array.add(value instanceof JsonNode node ? node : array.stringNode(value.toString())));
        return array;
    }

    public static JsonNode parse(String text) {
        return MAPPER.readTree(text);
    }

    /** Reads JSON, or YAML where the content type allows it. Refuses anything else. */
    public static JsonNode parse(Body body) {
        try {
            return MAPPER.readTree(body.bytes());
        } catch (JacksonException notJson) {
            try {
                if (body.is("yaml")) {
                    return YAMLMapper.shared().readTree(body.bytes());
                }
            } catch (JacksonException notYaml) {
                throw Refusal.badRequest("the body is not YAML: " + notYaml.getOriginalMessage());
            }
            throw Refusal.badRequest("the body is not JSON: " + notJson.getOriginalMessage());
        }
    }

    /** The body of a successful reply. Any other reply is thrown as a {@link Refusal}. */
    public static JsonNode parseOk(Reply reply) {
        if (!reply.ok()) {
            throw Refusal.of(reply);
        }
        return parse(reply.body());
    }

    public static Body body(JsonNode node) {
        return body("application/json", node);
    }

    public static Body body(String contentType, JsonNode node) {
        return new Body(contentType, MAPPER.writeValueAsBytes(node));
    }

    /** The string under these nested fields; empty if there is none. */
    public static String text(JsonNode node, String... fields) {
        JsonNode found = node;
        for (String field : fields) {
            found = found.path(field);
        }
        return found.isString() ? found.stringValue() : "";
    }

    public static List<String> strings(JsonNode array) {
        return array.valueStream().map(Json::text).toList();
    }

    /** Replaces a field's value if it is a string and not empty. */
    static void edit(JsonNode node, String field, UnaryOperator<String> change) {
        String value = text(node, field);
        if (!value.isEmpty()) {
            ((ObjectNode) node).put(field, change.apply(value));
        }
    }
}
