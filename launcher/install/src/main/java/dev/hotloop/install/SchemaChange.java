package dev.hotloop.install;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One difference between the served schema of a kind and a new one.
 *
 * @param path from the object to the field, where {@link #EACH} stands for every entry of a list or map
 * @param text what happens to the field, such as {@code is removed}
 * @param harms whether a stored value of the field is harmed. Null if only the server can tell.
 * @param version the one that has the field, if versions differ in shape. Otherwise empty.
 */
record SchemaChange(
        List<String> path,
        String text,
        Effect effect,
        @Nullable Predicate<JsonNode> harms,
        String version) {
    static final String EACH = "[*]";
    static final String DROPPED = " is dropped";

    enum Effect {
        HARMLESS,
        BREAKING,
        /** Harmless only if the kind is known to have no objects. */
        BREAKING_IF_USED
    }

    SchemaChange(List<String> path, String text, Effect effect, @Nullable Predicate<JsonNode> harms) {
        this(path, text, effect, harms, "");
    }

    SchemaChange in(String other) {
        return new SchemaChange(path, text, effect, harms, other);
    }

    /** If {@link #harms} is null, whether the object has the field. */
    boolean affects(JsonNode object) {
        Stream<JsonNode> values = Stream.of(object);
        for (String step : path) {
            values = values.flatMap(
                    value -> step.equals(EACH) ? value.valueStream() : Stream.ofNullable(value.get(step)));
        }
        return values.anyMatch(harms == null ? value -> true : harms);
    }

    /** Words to put after the change when it is refused. */
    String remedy(String resource) {
        return text.endsWith(DROPPED)
                ? ", so first install a jar that stores another version, and complete `hotloop migrate " + resource
                        + "`"
                : "";
    }

    static List<String> below(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }

    @Override
    public String toString() {
        return (String.join(".", path).replace("." + EACH, EACH) + " " + text).strip()
                + (version.isEmpty() ? "" : " in " + version);
    }
}
