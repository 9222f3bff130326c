package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.KeyedBy;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.MaxLength;
import dev.hotloop.runtime.schema.OneOf;
import dev.hotloop.runtime.schema.Range;
import dev.hotloop.runtime.schema.Unique;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the annotations on a record component add to the schema of its type.
 *
 * @param where the component's path from its kind, for messages
 */
record Constraints(RecordComponent component, String where) {
    private static final String LIST_TYPE = "x-kubernetes-list-type";

    void addTo(ObjectNode schema) {
        ObjectNode value = innermost(schema);
        on(OneOf.class, value, "string", oneOf -> oneOf(value, constants(oneOf.value())));
        on(Matches.class, value, "string", matches -> match(value, matches.value()));
        on(MaxLength.class, value, "string", max -> value.put("maxLength", max.value()));
        on(Range.class, value, "integer|number", range -> bound(value, range));
        on(Unique.class, schema, "array", unique -> unique(schema));
        on(KeyedBy.class, schema, "array", keys -> keyed(schema, List.of(keys.value())));
        on(Default.class, schema, ".*", given -> schema.set("default", defaultValue(schema, given.value())));
    }

    private <A extends Annotation> void on(Class<A> type, ObjectNode schema, String fits, Consumer<A> add) {
        A annotation = component.getAnnotation(type);
        if (annotation == null) {
            return;
        }
        if (!typeOf(schema).matches(fits)) {
            throw mistake("has @" + type.getSimpleName() + ", which is only for a field of type "
                    + fits.replace("|", " or ") + "; remove it");
        }
        add.accept(annotation);
    }

    /** Adds to the pattern of the field's type, if it has one. */
    private static void match(ObjectNode value, String pattern) {
        (value.has("pattern") ? value.withArrayProperty("allOf").addObject() : value).put("pattern", pattern);
    }

    private void oneOf(ObjectNode value, Set<String> allowed) {
        if (value.has("enum")
                && !value.path("enum")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList()
                        .containsAll(allowed)) {
            throw mistake("has @OneOf with a value that its enum lacks; remove the value, or make the field a String");
        }
        value.set("enum", Json.tree(allowed));
    }

    /** Narrows the bounds of the field's type, and never widens them. */
    private static void bound(ObjectNode value, Range range) {
        if (range.min() > value.path("minimum").asLong(Long.MIN_VALUE)) {
            value.put("minimum", range.min());
        }
        if (range.max() < value.path("maximum").asLong(Long.MAX_VALUE)) {
            value.put("maximum", range.max());
        }
    }

    private void unique(ObjectNode list) {
        if (typeOf(list.path("items")).matches("object|array|")) {
            throw mistake("has @Unique, which is for lists of plain values; use @KeyedBy for records");
        }
        list.put(LIST_TYPE, "set");
    }

    private void keyed(ObjectNode list, List<String> keys) {
        JsonNode entry = list.path("items");
        for (String key : keys) {
            if (!OpenApi.requires(entry, key)
                    && !entry.path("properties").path(key).has("default")) {
                throw mistake(
                        "is keyed by '" + key + "'; name a field of its entries that is required or has a @Default");
            }
        }
        list.put(LIST_TYPE, "map").set("x-kubernetes-list-map-keys", Json.tree(keys));
    }

    private JsonNode defaultValue(ObjectNode schema, String text) {
        try {
            JsonNode value = typeOf(schema).equals("string") ? Json.tree(text) : Json.parse(text);
            Json.read(value, component.getType());
            return value;
        } catch (JacksonException e) {
            throw mistake("has the default '" + text + "'; give one that reads as "
                    + component.getType().getSimpleName());
        }
    }

    private Set<String> constants(Class<?> holder) {
        Set<String> values = new TreeSet<>();
        for (Field field : holder.getFields()) {
            if (Modifier.isStatic(field.getModifiers()) && field.getType() == String.class) {
                try {
                    values.add((String) field.get(null));
                } catch (IllegalAccessException e) {
                    throw mistake("takes its values from " + holder.getSimpleName() + "; make that class public");
                }
            }
        }
        if (values.isEmpty()) {
            throw mistake(
                    "takes its values from " + holder.getSimpleName() + "; give that class public String constants");
        }
        return values;
    }

    /** The schema of the elements, through any depth of lists and maps. */
    private static ObjectNode innermost(ObjectNode schema) {
        JsonNode inner = schema.has("items") ? schema.path("items") : schema.path("additionalProperties");
        return inner instanceof ObjectNode element ? innermost(element) : schema;
    }

    private static String typeOf(JsonNode schema) {
        return schema.path("type").asString("");
    }

    private ManifestException mistake(String text) {
        return new ManifestException(where + " " + text);
    }
}
