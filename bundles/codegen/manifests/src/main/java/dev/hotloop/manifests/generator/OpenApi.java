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
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Derives the structural OpenAPI schema of a kind from its record. Everything is sorted, so that moving a component does
 * not make a new schema.
 */
final class OpenApi {
    static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private final Deque<Class<?>> enclosing = new ArrayDeque<>();
    private final Deque<String> path = new ArrayDeque<>();
    private final Set<String> enums = new TreeSet<>();
    private final Descriptions descriptions;

    OpenApi(Descriptions descriptions) {
        this.descriptions = descriptions;
    }

    ObjectNode of(Class<?> kind) {
        ObjectNode schema = ofRecord(kind, kind.getSimpleName());
        Rules.guardImmutableFields(schema);
        ObjectNode properties = schema.withObjectProperty("properties");
        properties.set("apiVersion", typed("string"));
        properties.set("kind", typed("string"));
        return schema;
    }

    /** The fields met so far that can hold only the constants of a Java enum, such as {@code spec.parts[*].day}. */
    Set<String> enums() {
        return enums;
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
            String field = where + "." + component.getName();
            if (jackson(component, JsonAnyGetter.class).isPresent()) {
                checkTakesAnyValue(component, field);
                schema.put(KEEPS_UNKNOWN, true);
            } else if (top && component.getType() == Meta.class) {
                properties.put(name, typed("object"));
            } else if (jackson(component, JsonIgnore.class).isEmpty()) {
                ObjectNode property = ofField(top ? name : "." + name, component.getAnnotatedType(), field);
                new Constraints(component, field).addTo(property);
                Rules.add(component, property, field);
                describe(property, descriptions.of(component));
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
        RoundTrip.check(type, schema, where);
        Rules.add(type, schema, where);
        return describe(schema, descriptions.of(type));
    }

    private ObjectNode ofField(String step, AnnotatedType type, String where) {
        path.addLast(step);
        ObjectNode schema = ofType(type, where);
        path.removeLast();
        return schema;
    }

    private static ObjectNode describe(ObjectNode schema, String description) {
        return description.isEmpty() ? schema : schema.put("description", description);
    }

    private static boolean readsAnyName(Class<?> enumType) {
        try {
            Json.read(Json.tree("no such constant"), enumType);
            return true;
        } catch (JacksonException e) {
            return false;
        }
    }

    private ObjectNode ofType(AnnotatedType type, String where) {
        if (type instanceof AnnotatedParameterizedType annotated
                && type.getType() instanceof ParameterizedType generic) {
            AnnotatedType[] arguments = annotated.getAnnotatedActualTypeArguments();
            if (generic.getRawType() == List.class || generic.getRawType() == Set.class) {
                return typed("array").set("items", ofElement(arguments[0], where));
            }
            if (generic.getRawType() == Map.class && arguments[0].getType() == String.class) {
                return arguments[1].getType() == JsonNode.class
                        ? typed("object").put(KEEPS_UNKNOWN, true)
                        : typed("object").set("additionalProperties", ofElement(arguments[1], where));
            }
        } else if (type.getType() instanceof Class<?> plain) {
            Optional<ObjectNode> scalar = Scalars.schemaOf(plain);
            if (scalar.isPresent()) {
                return scalar.get();
            }
            if (plain == JsonNode.class) {
                return Json.object().put(KEEPS_UNKNOWN, true);
            }
            if (plain == ObjectNode.class) {
                return typed("object").put(KEEPS_UNKNOWN, true);
            }
            if (plain.isEnum()) {
                if (!readsAnyName(plain)) {
                    enums.add(String.join("", path));
                }
                return describe(ofEnum(plain, where), descriptions.of(plain));
            }
            if (plain.isRecord()) {
                return ofRecord(plain, where);
            }
        }
        throw new ManifestException(where + " is a " + type.getType().getTypeName()
                + ", which has no schema; use a record, enum, String, boolean, int, long, double, Instant, List, Set,"
                + " Map with String keys or JsonNode, and @Nullable for what is optional");
    }

    /** Unless told otherwise, the server refuses a null in a list, and drops one from a map. */
    private ObjectNode ofElement(AnnotatedType type, String where) {
        ObjectNode schema = ofField("[*]", type, where);
        return isNullable(type) ? schema.put("nullable", true) : schema;
    }

    private static ObjectNode ofEnum(Class<?> type, String where) {
        List<JsonNode> values = Arrays.stream(type.getEnumConstants())
                .map(Json::tree)
                .sorted(Comparator.comparing(value -> value.asString("")))
                .toList();
        boolean numbered = !values.isEmpty() && values.stream().allMatch(JsonNode::isIntegralNumber);
        if (Set.copyOf(values).size() < values.size()
                || !(numbered || values.stream().allMatch(JsonNode::isString))) {
            throw new ManifestException(where + " is a " + type.getSimpleName() + ", whose constants are written as "
                    + values + "; give each a string or an integer of its own");
        }
        return typed(numbered ? "integer" : "string").set("enum", Json.tree(values));
    }

    private static void checkTakesAnyValue(RecordComponent component, String where) {
        if (!(component.getGenericType() instanceof ParameterizedType map
                && List.of(JsonNode.class, Object.class).contains(map.getActualTypeArguments()[1]))) {
            throw new ManifestException(
                    where + " keeps undeclared fields, which may hold any JSON; make it a Map<String, JsonNode>");
        }
    }

    private static String wireName(RecordComponent component) {
        return jackson(component, JsonProperty.class)
                .map(JsonProperty::value)
                .filter(name -> !name.isEmpty())
                .orElse(component.getName());
    }

    /** The compiler copies a component's annotation to its field, and to its accessor unless the author wrote that. */
    private static <A extends Annotation> Optional<A> jackson(RecordComponent component, Class<A> type) {
        Stream<AnnotatedElement> field = Arrays.stream(
                        component.getDeclaringRecord().getDeclaredFields())
                .filter(each -> each.getName().equals(component.getName()))
                .map(AnnotatedElement.class::cast);
        return Stream.concat(Stream.of(component.getAccessor()), field)
                .flatMap(element -> Stream.ofNullable(element.getAnnotation(type)))
                .findFirst();
    }

    private static boolean isNullable(AnnotatedElement element) {
        return Arrays.stream(element.getAnnotations())
                .anyMatch(found -> found.annotationType().getSimpleName().equals("Nullable"));
    }

    private static boolean isRequired(RecordComponent component) {
        if (component.isAnnotationPresent(Required.class)) {
            return true;
        }
        return !isNullable(component.getAnnotatedType())
                && !isNullable(component.getAccessor())
                && !Set.of(List.class, Set.class, Map.class).contains(component.getType())
                && Stream.of(OmitEmpty.class, NotRequired.class, Default.class)
                        .noneMatch(component::isAnnotationPresent);
    }

    static boolean requires(JsonNode schema, String field) {
        return schema.path("required")
                .valueStream()
                .anyMatch(name -> name.asString().equals(field));
    }

    static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
