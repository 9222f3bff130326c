package dev.hotloop.manifests.generator;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.spi.Conversion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The records of one kind, checked against each other.
 *
 * @param all sorted by version
 * @param conversions exactly one way between any two versions; empty if the server can convert by itself
 */
record Versions(List<Kind<?>> all, Kind<?> stored, List<Conversion> conversions) {
    /** What decides whether a value of one version is a value of the other. The rest only binds those who write. */
    private static final List<String> SHAPE =
            List.of("type", "format", "enum", "required", "nullable", OpenApi.KEEPS_UNKNOWN);

    /**
     * @param converters those of this kind, and any others
     * @throws ManifestException if the records and converters do not make one kind
     */
    static Versions of(List<Kind<?>> records, List<Conversion> converters) {
        List<Kind<?>> all =
                records.stream().sorted(Comparator.comparing(Kind::version)).toList();
        for (int i = 1; i < all.size(); i++) {
            checkPair(all.get(i - 1), all.get(i));
        }
        if (all.stream().noneMatch(Versions::isServed)) {
            throw new ManifestException("no version of " + all.get(0) + " is served; remove `served = false` from one");
        }
        String resource = resourceOf(all.get(0));
        List<Conversion> own = converters.stream()
                .filter(converter -> converter.resource().equals(resource))
                .toList();
        Kind<?> stored = storedOf(all);
        List<Conversion> ways = connect(all, own);
        return new Versions(all, stored, own.isEmpty() ? List.of() : ways);
    }

    static String resourceOf(Kind<?> kind) {
        return kind.plural() + "." + kind.group();
    }

    static boolean isServed(Kind<?> kind) {
        ApiKind api = kind.type().getAnnotation(ApiKind.class);
        return api == null || api.served();
    }

    private static void checkPair(Kind<?> one, Kind<?> other) {
        String both = one.type().getName() + " and " + other.type().getName();
        if (one.version().equals(other.version())) {
            throw new ManifestException(both + " both define " + resourceOf(one) + " in the version " + one.version()
                    + "; give one another version, or keep @ApiKind on one and read the other with Kind.as");
        }
        List<Map.Entry<String, Function<Kind<?>, Object>>> shared = List.of(
                Map.entry("kind", Kind::name),
                Map.entry("namespaced", Kind::namespaced),
                Map.entry("export", Kind::export));
        for (Map.Entry<String, Function<Kind<?>, Object>> attribute : shared) {
            Function<Kind<?>, Object> value = attribute.getValue();
            if (!value.apply(one).equals(value.apply(other))) {
                throw new ManifestException(
                        "%s are versions of %s, but differ in `%s` (%s and %s); give both the same in @ApiKind"
                                .formatted(
                                        both,
                                        resourceOf(one),
                                        attribute.getKey(),
                                        value.apply(one),
                                        value.apply(other)));
            }
        }
    }

    private static Kind<?> storedOf(List<Kind<?>> all) {
        List<Kind<?>> stored = all.stream()
                .filter(kind -> all.size() == 1
                        || kind.type().getAnnotation(ApiKind.class).storage())
                .toList();
        if (stored.size() != 1) {
            throw new ManifestException(all.get(0) + " has " + (stored.isEmpty() ? "no" : "more than one")
                    + " stored version; put `storage = true` into the @ApiKind of exactly one of "
                    + all.stream().map(kind -> kind.type().getName()).collect(Collectors.joining(", ")));
        }
        return stored.get(0);
    }

    /** The converters, and a plain copy wherever that joins two versions which they do not. */
    private static List<Conversion> connect(List<Kind<?>> all, List<Conversion> converters) {
        Map<Kind<?>, Kind<?>> groups = new HashMap<>();
        all.forEach(kind -> groups.put(kind, kind));
        List<Conversion> ways = new ArrayList<>(converters);
        for (Conversion way : converters) {
            if (!all.contains(way.older()) || !all.contains(way.newer())) {
                throw new ManifestException(
                        nameOf(way) + " converts a record that is not among this project's versions of "
                                + way.resource() + "; mark both records with @ApiKind");
            }
            if (!join(groups, way.older(), way.newer())) {
                throw new ManifestException(
                        nameOf(way) + " is a second way between " + way.older().version() + " and "
                                + way.newer().version() + "; remove one converter, since the host chains them");
            }
        }
        for (Kind<?> one : all) {
            for (Kind<?> other : all) {
                if (!joined(groups, one, other) && shapeOf(one).equals(shapeOf(other))) {
                    join(groups, one, other);
                    ways.add(new Conversion(one, other, null));
                }
            }
        }
        for (Kind<?> other : all) {
            if (!joined(groups, all.get(0), other)) {
                throw new ManifestException(
                        "the versions %s and %s of %s differ in their fields, and nothing converts them; add a public class that implements Converter for %s and %s"
                                .formatted(
                                        all.get(0).version(),
                                        other.version(),
                                        other,
                                        all.get(0).type().getName(),
                                        other.type().getName()));
            }
        }
        return ways;
    }

    private static String nameOf(Conversion way) {
        return way.converter() == null ? "" : way.converter().getClass().getSimpleName();
    }

    private static boolean joined(Map<Kind<?>, Kind<?>> groups, Kind<?> one, Kind<?> other) {
        return groups.getOrDefault(one, one).equals(groups.get(other));
    }

    /** False if they were joined already. */
    private static boolean join(Map<Kind<?>, Kind<?>> groups, Kind<?> one, Kind<?> other) {
        Kind<?> kept = groups.getOrDefault(one, one);
        Kind<?> replaced = groups.getOrDefault(other, other);
        groups.replaceAll((kind, group) -> group.equals(replaced) ? kept : group);
        return !kept.equals(replaced);
    }

    private static JsonNode shapeOf(Kind<?> kind) {
        return shapeOf(new OpenApi(Descriptions.NONE).of(kind.type()));
    }

    private static JsonNode shapeOf(JsonNode schema) {
        ObjectNode shape = Json.object();
        schema.forEachEntry((key, value) -> {
            if (SHAPE.contains(key)) {
                shape.set(key, value);
            } else if (key.equals("items") || key.equals("additionalProperties")) {
                shape.set(key, shapeOf(value));
            } else if (key.equals("properties")) {
                value.forEachEntry(
                        (name, field) -> shape.withObjectProperty(key).set(name, shapeOf(field)));
            }
        });
        return shape;
    }
}
