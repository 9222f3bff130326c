package dev.hotloop.runtime;

import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts between JSON and Java values the way API objects need it.
 *
 * <p>A record is written as its components, without those that are null, or an empty list or map. The annotations in
 * {@link dev.hotloop.runtime.schema} change that. A set without an order of its own is sorted. A number that the server
 * would not store exactly, such as NaN, is refused.
 *
 * <p>Absent lists and maps read as empty, absent primitives as zero, and unknown fields are ignored. Numbers stay exact.
 * A duration reads from Go's form, {@code 1h30m}, and from ISO 8601's, {@code PT1H30M}, in which it is written.
 *
 * <p>A Jackson mapper keeps a reference to every class that it has converted, which would keep a replaced bundle in memory. So each class
 * loader gets a mapper of its own here, and it goes when the loader does. Thread-safe. Failures are Jackson's unchecked
 * exceptions.
 */
public final class Json {
    /** Keys and values are weak. Only {@link #MAPPERS} holds a mapper strongly, until its classes are unloaded. */
    private static final Map<@Nullable ClassLoader, WeakReference<JsonMapper>> BY_LOADER = new WeakHashMap<>();

    private static final ClassValue<JsonMapper> MAPPERS = new ClassValue<>() {
        @Override
        protected JsonMapper computeValue(Class<?> type) {
            synchronized (BY_LOADER) {
                WeakReference<JsonMapper> known = BY_LOADER.get(type.getClassLoader());
                JsonMapper mapper = known == null ? null : known.get();
                if (mapper == null) {
                    mapper = JsonMappers.create();
                    BY_LOADER.put(type.getClassLoader(), new WeakReference<>(mapper));
                }
                return mapper;
            }
        }
    };

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static JsonNode parse(byte[] json) {
        return mapperFor(Json.class).readTree(json);
    }

    public static JsonNode parse(String json) {
        return mapperFor(Json.class).readTree(json);
    }

    public static byte[] bytes(@Nullable Object value) {
        return mapperFor(Json.class).writeValueAsBytes(value instanceof JsonNode node ? node : tree(value));
    }

    public static <T> T read(JsonNode json, Class<T> type) {
        return mapperFor(type).treeToValue(json, type);
    }

    public static <T> T read(byte[] json, Class<T> type) {
        return mapperFor(type).readValue(json, type);
    }

    /** A fresh tree for the value. A map or collection that is given here keeps its nulls and empty parts. */
    public static JsonNode tree(@Nullable Object value) {
        if (value == null) {
            return JsonNodeFactory.instance.nullNode();
        }
        if (value instanceof JsonNode node) {
            return node.deepCopy();
        }
        if (value instanceof Untyped untyped) {
            return untyped.json().deepCopy();
        }
        // Containers are walked here, so that each element is written by the mapper of its own loader.
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = object();
            map.forEach((key, element) -> object.set(String.valueOf(key), tree(element)));
            return object;
        }
        if (value instanceof Collection<?> collection) {
            Stream<JsonNode> elements = collection.stream().map(Json::tree);
            // The order of Set.of differs from one JVM to the next, so each restart would rewrite the object.
            boolean unordered =
                    value instanceof Set && !collection.spliterator().hasCharacteristics(Spliterator.ORDERED);
            return JsonNodeFactory.instance.arrayNode().addAll((unordered ? sorted(elements) : elements).toList());
        }
        return mapperFor(value.getClass()).valueToTree(value);
    }

    /** Whether two trees hold the same JSON. Unlike {@code equals}, it compares numbers by value. */
    public static boolean same(JsonNode one, JsonNode other) {
        return one.equals(Json::compareScalars, other);
    }

    private static Stream<JsonNode> sorted(Stream<JsonNode> elements) {
        ObjectWriter canonical = mapperFor(Json.class).writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
        return elements.map(element -> Map.entry(canonical.writeValueAsString(element), element))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }

    private static int compareScalars(JsonNode one, JsonNode other) {
        if (one.isNumber() && other.isNumber()) {
            return one.decimalValue().compareTo(other.decimalValue());
        }
        return one.equals(other) ? 0 : 1;
    }

    private static JsonMapper mapperFor(Class<?> type) {
        // The JDK's classes are never unloaded, so a mapper stored with one would keep the runtime bundle in memory.
        return MAPPERS.get(type.getClassLoader() == null ? Json.class : type);
    }
}
