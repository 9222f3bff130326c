package dev.hotloop.runtime.internal.merge;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What merging needs to know of one place in a kind's OpenAPI schema. The fields are set once, by {@link OpenApi}: a
 * schema can refer to itself, so it cannot be built from its leaves up.
 */
public final class Schema {
    /** Content without a schema. Its maps are merged by key, and its lists are replaced whole. */
    public static final Schema UNTYPED = new Schema();

    /** @param byDefault null if the server fills in nothing */
    record Property(Schema schema, @Nullable JsonNode byDefault, boolean nullable) {}

    final Map<String, Property> properties = new HashMap<>();
    /** Of a list's items or a map's values. */
    @Nullable
    Schema elements;

    boolean nullableElements;
    /** Whether fields that are not declared are kept. */
    boolean open = true;

    boolean atomicMap;
    /** Sorted. Empty for a set, and null for a list that is replaced whole. */
    @Nullable
    List<String> listKeys;

    Schema() {}

    /** Whether the document has a field that this schema lacks, which suggests that the schema is out of date. */
    public boolean lacksFieldOf(JsonNode document) {
        if (document.isArray()) {
            return document.valueStream().anyMatch(item()::lacksFieldOf);
        }
        for (Map.Entry<String, JsonNode> field : document.properties()) {
            if (!(open || declares(field.getKey())) || field(field.getKey()).lacksFieldOf(field.getValue())) {
                return true;
            }
        }
        return false;
    }

    boolean declares(String name) {
        return properties.containsKey(name);
    }

    Schema field(String name) {
        Property declared = properties.get(name);
        return declared != null ? declared.schema : item();
    }

    Schema item() {
        return elements != null ? elements : UNTYPED;
    }

    @Nullable
    JsonNode defaultOf(String name) {
        Property declared = properties.get(name);
        return declared == null ? null : declared.byDefault;
    }

    /** Whether the server takes a null in that field to mean that the field is absent. */
    boolean dropsNull(String name) {
        Property declared = properties.get(name);
        return declared != null ? !declared.nullable : elements != null && !nullableElements;
    }

    /** Whether the value is a map whose fields are merged, and owned, one by one. */
    boolean mergesFields(JsonNode value) {
        return value.isObject() && !atomicMap;
    }

    /** Whether the value is a list whose items are merged, and owned, one by one. */
    boolean mergesItems(JsonNode value) {
        return value.isArray() && listKeys != null;
    }

    /** The step that names an item of this list in a {@link FieldSet}. A key that it omits counts as its default. */
    String step(JsonNode item) {
        if (listKeys == null || listKeys.isEmpty()) {
            return Steps.value(item);
        }
        Map<String, JsonNode> keys = new HashMap<>();
        for (String key : listKeys) {
            JsonNode value = item.hasNonNull(key) ? item.get(key) : item().defaultOf(key);
            if (value != null) {
                keys.put(key, value);
            }
        }
        return Steps.keys(keys);
    }
}
