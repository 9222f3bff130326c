package dev.hotloop.runtime;

import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind of API object, and the Java type that it is read as.
 *
 * @param group empty for the core group
 * @param name such as {@code ConfigMap}
 * @param export the APIExport that serves it. Empty for a built-in or foreign kind, which is reached through the
 *     export of the controller that uses it; that export must claim it.
 */
public record Kind<T>(
        String group, String version, String name, String plural, boolean namespaced, String export, Class<T> type) {

    private static final String FABRIC8 = "io.fabric8.kubernetes.";

    private static final ClassValue<Kind<?>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Kind<?> computeValue(Class<?> type) {
            return describe(type);
        }
    };

    /**
     * The kind of a record marked {@link ApiKind} or {@link ForeignKind}, or of a fabric8 model class such as {@code ConfigMap}.
     *
     * @throws IllegalArgumentException if the class is none of these
     */
    @SuppressWarnings("unchecked") // The value was computed from this very class.
    public static <T> Kind<T> of(Class<T> type) {
        return (Kind<T>) OF_CLASS.get(type);
    }

    @SuppressWarnings("unchecked") // An object's class is its own type.
    public static <T> Kind<T> ofObject(T object) {
        return (Kind<T>) (object instanceof Untyped untyped ? untyped.kind() : of(object.getClass()));
    }

    /** The same kind, read as plain JSON. */
    public Kind<Untyped> untyped() {
        return as(Untyped.class);
    }

    /** The same kind, read as another type, such as a record with only the fields that the reader needs. */
    public <U> Kind<U> as(Class<U> view) {
        return new Kind<>(group, version, name, plural, namespaced, export, view);
    }

    /** The same kind, served by another export. */
    public Kind<T> in(String otherExport) {
        return new Kind<>(group, version, name, plural, namespaced, otherExport.trim(), type);
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** Reads an object of this kind. An {@link Untyped} result shares {@code json}. */
    public T decode(JsonNode json) {
        try {
            return type == Untyped.class ? type.cast(new Untyped(untyped(), (ObjectNode) json)) : Json.read(json, type);
        } catch (JacksonException e) {
            if (group.isEmpty() && plural.equals("secrets")) {
                // Jackson's message quotes the value.
                throw new ApiException.Invalid("A Secret cannot be read as " + type.getSimpleName() + " at "
                        + e.getPathReference() + ". Correct the Secret or the class.");
            }
            throw e;
        }
    }

    /** A fresh JSON document for the object, with {@code apiVersion} and {@code kind}. */
    public ObjectNode encode(T object) {
        ObjectNode json = Json.object().put("apiVersion", apiVersion()).put("kind", name);
        Json.tree(object).properties().forEach(field -> json.putIfAbsent(field.getKey(), field.getValue()));
        return json;
    }

    @Override
    public String toString() {
        return group.isEmpty() ? name : name + "." + group;
    }

    private static <T> Kind<T> describe(Class<T> type) {
        ApiKind api = type.getAnnotation(ApiKind.class);
        if (api != null) {
            String name = api.kind().isEmpty() ? type.getSimpleName() : api.kind();
            return new Kind<>(api.group(), api.version(), name, api.plural(), api.namespaced(), api.export(), type);
        }
        ForeignKind foreign = type.getAnnotation(ForeignKind.class);
        if (foreign != null) {
            return new Kind<>(
                    foreign.group(),
                    foreign.version(),
                    foreign.kind(),
                    foreign.plural(),
                    foreign.namespaced(),
                    "",
                    type);
        }
        String version = fabric8(type, "Version")
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                type.getName()
                                        + " is not a kind of API object. Mark it with @ApiKind(group = ..., plural = ..., export = ...)."));
        String name = fabric8(type, "Kind").orElse(type.getSimpleName());
        boolean namespaced = Arrays.stream(type.getInterfaces())
                .anyMatch(marker -> marker.getName().equals(FABRIC8 + "api.model.Namespaced"));
        String plural = fabric8(type, "Plural").orElseGet(() -> pluralOf(name));
        return new Kind<>(fabric8(type, "Group").orElse(""), version, name, plural, namespaced, "", type);
    }

    /** Goes by name, so that this package does not make every bundle depend on fabric8. */
    private static Optional<String> fabric8(Class<?> type, String annotation) {
        for (Annotation found : type.getAnnotations()) {
            if (found.annotationType().getName().equals(FABRIC8 + "model.annotation." + annotation)) {
                try {
                    return Optional.of(
                            (String) found.annotationType().getMethod("value").invoke(found));
                } catch (ReflectiveOperationException e) {
                    throw new IllegalArgumentException("Cannot read @" + annotation + " of " + type.getName(), e);
                }
            }
        }
        return Optional.empty();
    }

    private static String pluralOf(String kind) {
        String singular = kind.toLowerCase(Locale.ROOT);
        if (singular.equals("endpoints")) {
            return singular;
        }
        if (singular.matches(".*[^aeiou]y")) {
            return singular.substring(0, singular.length() - 1) + "ies";
        }
        return singular + (singular.matches(".*(s|x|ch|sh)") ? "es" : "s");
    }
}
