package dev.hotloop.manifests.generator;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.schema.NotRequired;
import dev.hotloop.runtime.schema.OmitEmpty;
import dev.hotloop.runtime.schema.Required;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Derives the structural OpenAPI schema of a kind from its record. Everything is sorted, so that moving a component does
 * not make a new schema.
 */
final class OpenApi {
    static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private static final Map<Class<?>, String> SCALARS = Map.ofEntries(
            Map.entry(String.class, "string"),
            Map.entry(URI.class, "string"),
            Map.entry(Duration.class, "string"),
            Map.entry(UUID.class, "string uuid"),
            Map.entry(Instant.class, "string date-time"),
            Map.entry(OffsetDateTime.class, "string date-time"),
            Map.entry(LocalDate.class, "string date"),
            Map.entry(byte[].class, "string byte"),
            Map.entry(boolean.class, "boolean"),
            Map.entry(Boolean.class, "boolean"),
            Map.entry(int.class, "integer int32"),
            Map.entry(Integer.class, "integer int32"),
            Map.entry(long.class, "integer int64"),
            Map.entry(Long.class, "integer int64"),
            Map.entry(double.class, "number"),
            Map.entry(Double.class, "number"),
            Map.entry(BigDecimal.class, "number"));

    private final Deque<Class<?>> enclosing = new ArrayDeque<>();

    private OpenApi() {}

    static ObjectNode of(Class<?> kind) {
        ObjectNode schema = new OpenApi().ofRecord(kind, kind.getSimpleName());
        ObjectNode properties = schema.withObjectProperty("properties");
        properties.set("apiVersion", typed("string"));
        properties.set("kind", typed("string"));
        return schema;
    }

    private ObjectNode ofRecord(Class<?> type, String where) {
        if (enclosing.contains(type)) {
            throw new ManifestException(where + " makes " + type.getSimpleName()
                    + " contain itself, which a schema cannot say; use a JsonNode there");
        }
        boolean top = enclosing.isEmpty();
        enclosing.push(type);
        ObjectNode schema = typed("object");
        Map<String, ObjectNode> properties = new TreeMap<>();
        Set<String> required = new TreeSet<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String name = wireName(component);
            if (component.getAccessor().isAnnotationPresent(JsonAnyGetter.class)) {
                schema.put(KEEPS_UNKNOWN, true);
            } else if (top && component.getType() == Meta.class) {
                properties.put(name, typed("object"));
            } else if (!component.getAccessor().isAnnotationPresent(JsonIgnore.class)) {
                String field = where + "." + component.getName();
                ObjectNode property = ofType(component.getGenericType(), field);
                new Constraints(component, field).addTo(property);
                properties.put(name, property);
                // No object is created with a status, whatever its record says.
                if (isRequired(component) && !(top && name.equals("status"))) {
                    required.add(name);
                }
            }
        }
        enclosing.pop();
        properties.forEach(
                (name, property) -> schema.withObjectProperty("properties").set(name, property));
        required.forEach(name -> schema.withArrayProperty("required").add(name));
        return schema;
    }

    private ObjectNode ofType(Type type, String where) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class || generic.getRawType() == Set.class) {
                return typed("array").set("items", ofType(arguments[0], where));
            }
            if (generic.getRawType() == Map.class && arguments[0] == String.class) {
                return arguments[1] == JsonNode.class
                        ? typed("object").put(KEEPS_UNKNOWN, true)
                        : typed("object").set("additionalProperties", ofType(arguments[1], where));
            }
        } else if (type instanceof Class<?> plain) {
            String scalar = SCALARS.get(plain);
            if (scalar != null) {
                String[] parts = scalar.split(" ", 2);
                return parts.length == 1 ? typed(scalar) : typed(parts[0]).put("format", parts[1]);
            }
            if (plain == JsonNode.class) {
                return Json.object().put(KEEPS_UNKNOWN, true);
            }
            if (plain == ObjectNode.class) {
                return typed("object").put(KEEPS_UNKNOWN, true);
            }
            if (plain.isEnum()) {
                return typed("string").set("enum", Json.tree(wireValues(plain)));
            }
            if (plain.isRecord()) {
                return ofRecord(plain, where);
            }
        }
        throw new ManifestException(where + " is a " + type.getTypeName()
                + ", which has no schema; use a record, enum, String, boolean, int, long, double, Instant, List, Set,"
                + " Map with String keys or JsonNode, and @Nullable for what is optional");
    }

    private static List<String> wireValues(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(constant -> Json.tree(constant).asString())
                .sorted()
                .toList();
    }

    private static String wireName(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
    }

    private static boolean isRequired(RecordComponent component) {
        if (component.isAnnotationPresent(Required.class)) {
            return true;
        }
        boolean nullable = Stream.of(component.getAnnotatedType(), component.getAccessor())
                .flatMap(element -> Arrays.stream(element.getAnnotations()))
                .anyMatch(found -> found.annotationType().getSimpleName().equals("Nullable"));
        return !nullable
                && !Set.of(List.class, Set.class, Map.class).contains(component.getType())
                && Stream.of(OmitEmpty.class, NotRequired.class, Default.class)
                        .noneMatch(component::isAnnotationPresent);
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
