package dev.hotloop.runtime.internal.conversion;

import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.spi.Conversion;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One direction of a {@link Conversion}. It works on an object's <i>content</i>: all but its apiVersion, kind and metadata.
 *
 * @param standIns null unless the content may be only a part of an object
 */
record Step(Conversion conversion, boolean up, @Nullable StandIns standIns) {
    private static final List<String> NOT_CONTENT = List.of("apiVersion", "kind", "metadata");

    static ObjectNode contentOf(JsonNode object) {
        ObjectNode content = Json.object();
        object.forEachEntry(content::set);
        return content.without(NOT_CONTENT);
    }

    Kind<?> from() {
        return up ? conversion.older() : conversion.newer();
    }

    Kind<?> to() {
        return up ? conversion.newer() : conversion.older();
    }

    Step back() {
        return new Step(conversion, !up, standIns);
    }

    /**
     * Converts, restores the values that an earlier conversion from the target version lost, and notes those that this one loses.
     *
     * @param losses by version; it is updated
     */
    ObjectNode convert(ObjectNode source, JsonNode metadata, ObjectNode losses) {
        ObjectNode result = plain(source, metadata);
        ObjectNode returned = back().plain(result, metadata);
        JsonNode earlier = losses.remove(to().version());
        if (earlier != null) {
            result = new Loss(earlier).restore(result, to().type(), harmless(source, returned, metadata, earlier));
            returned = back().plain(result, metadata);
        }
        losses.remove(from().version());
        if (!Json.same(returned, source)) {
            ObjectNode known = call(source, whole -> contentOf(Json.tree(read(whole, metadata))));
            losses.set(
                    from().version(),
                    Loss.of(source, returned, lacksFields(known, source)).json());
        }
        return result;
    }

    /** What the author's function alone makes of the content. */
    @SuppressWarnings("unchecked") // The converter's class names these two records.
    ObjectNode plain(ObjectNode content, JsonNode metadata) {
        Converter<Object, Object> converter = (Converter<Object, Object>) conversion.converter();
        if (converter == null) {
            return content.deepCopy();
        }
        return call(content, whole -> {
            Object object = read(whole, metadata);
            Object result = up ? converter.upgrade(object) : converter.downgrade(object);
            return contentOf(Json.tree(Objects.requireNonNull(result, "the converter returned null")));
        });
    }

    private ObjectNode call(ObjectNode content, UnaryOperator<ObjectNode> function) {
        return standIns == null ? function.apply(content) : standIns.convert(content, from(), function);
    }

    private Object read(ObjectNode content, JsonNode metadata) {
        return Json.read(Json.object().setAll(content).set("metadata", metadata), from().type());
    }

    /** Accepts a result only if converting it back still gives the values that the source's writer set. */
    private Predicate<ObjectNode> harmless(ObjectNode source, ObjectNode returned, JsonNode metadata, JsonNode loss) {
        boolean mayAdd = new Loss(loss).hasUnknownFields();
        return result -> {
            try {
                return agrees(back().plain(result, metadata), source, returned, mayAdd);
            } catch (RuntimeException doesNotFit) {
                return false;
            }
        };
    }

    /** Whether each value is that of one of the other two, or is in neither and may be added. */
    private static boolean agrees(JsonNode value, JsonNode one, JsonNode other, boolean mayAdd) {
        if (Json.same(value, one) || Json.same(value, other)) {
            return true;
        }
        if (value.isObject() && other.isObject()) {
            return Loss.keysOf(value, other).stream()
                    .allMatch(key -> agrees(value.path(key), one.path(key), other.path(key), mayAdd));
        }
        if (value.isArray() && other.isArray() && value.size() == other.size()) {
            for (int i = 0; i < value.size(); i++) {
                if (!agrees(value.path(i), one.path(i), other.path(i), mayAdd)) {
                    return false;
                }
            }
            return true;
        }
        return mayAdd && one.isMissingNode() && other.isMissingNode();
    }

    /** A record leaves out what is empty, so only a field with a value counts. */
    private static boolean lacksFields(JsonNode known, JsonNode whole) {
        if (known.isMissingNode()) {
            return !whole.isNull() && (whole.isValueNode() || !whole.isEmpty());
        }
        for (int i = 0; whole.isArray() && i < whole.size(); i++) {
            if (lacksFields(known.path(i), whole.path(i))) {
                return true;
            }
        }
        return whole.propertyStream().anyMatch(field -> lacksFields(known.path(field.getKey()), field.getValue()));
    }
}
