package dev.hotloop.testkit;

import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.spi.Conversion;
import dev.hotloop.testkit.internal.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Tries a {@link Converter} in both directions on random objects that their schemas admit. It must not throw, its results
 * must fit the other schema, and the way back must give the same object. CEL rules are not evaluated.
 *
 * <pre>{@code
 * RoundTrips.of(new DiskConverter()).losing("spec.tier").values("spec.size", "10Gi", "512Mi").check();
 * }</pre>
 */
public final class RoundTrips {
    private static final int OBJECTS = 200;

    private final Converter<Object, Object> converter;
    private final Conversion conversion;
    private final List<String> lossy = new ArrayList<>();
    private final Map<String, List<JsonNode>> values = new HashMap<>();
    private long seed = 1;

    @SuppressWarnings("unchecked") // It is given only the records that its class names.
    private RoundTrips(Converter<?, ?> converter) {
        this.converter = (Converter<Object, Object>) converter;
        this.conversion = Conversion.of(converter);
    }

    public static RoundTrips of(Converter<?, ?> converter) {
        return new RoundTrips(converter);
    }

    /**
     * Names the fields that only one version can hold, and which the host therefore keeps.
     *
     * @param paths such as {@code spec.tier} or {@code spec.mounts[*].mode}; each stands for all below it too
     */
    public RoundTrips losing(String... paths) {
        lossy.addAll(List.of(paths));
        return this;
    }

    /** Gives a field these values in place of random ones, in each version whose schema admits some of them there. */
    public RoundTrips values(String path, Object... choices) {
        values.put(path, Stream.of(choices).map(Json::tree).toList());
        return this;
    }

    /** Tries other objects. The same seed always gives the same. */
    public RoundTrips seed(long other) {
        seed = other;
        return this;
    }

    /** @throws AssertionError with the first object that fails */
    public void check() {
        Random random = new Random(seed);
        Samples older = new Samples(conversion.older(), values, random);
        Samples newer = new Samples(conversion.newer(), values, random);
        for (int i = 0; i < OBJECTS; i++) {
            check(conversion.older(), older.next(), converter::upgrade, newer, converter::downgrade);
            check(conversion.newer(), newer.next(), converter::downgrade, older, converter::upgrade);
        }
    }

    private void check(
            Kind<?> kind, JsonNode sample, UnaryOperator<Object> there, Samples other, UnaryOperator<Object> back) {
        String subject = converter.getClass().getSimpleName() + ", given " + kind.version() + " " + sample + ",";
        JsonNode original;
        JsonNode converted;
        JsonNode returned;
        try {
            Object object = kind.decode(sample);
            original = Json.tree(object);
            Object result = there.apply(object);
            converted = Json.tree(result);
            returned = Json.tree(back.apply(result));
        } catch (RuntimeException e) {
            throw new AssertionError(
                    subject + " throws " + e + ". If a rule refuses that object, give values(...).", e);
        }
        other.refusalOf(converted).ifPresent(reason -> {
            throw new AssertionError(subject + " makes " + converted + ", which its schema refuses: " + reason);
        });
        Set<String> lost = new TreeSet<>();
        differences("", original, returned, lost);
        Eventually.check(
                lost.isEmpty(),
                subject + " gives back " + returned + ", which differs in " + lost
                        + ". Convert that, or name it in losing(...) if the other version cannot hold it.");
    }

    private void differences(String path, JsonNode one, JsonNode other, Set<String> found) {
        if (path.equals("metadata") || isLossy(path) || Json.same(one, other)) {
            return;
        }
        if (one.isArray() && other.isArray() && one.size() == other.size()) {
            for (int i = 0; i < one.size(); i++) {
                differences(path + "[*]", one.path(i), other.path(i), found);
            }
        } else if (hasFields(one, other) || hasFields(other, one)) {
            Stream.concat(one.propertyNames().stream(), other.propertyNames().stream())
                    .forEach(name -> differences(
                            path.isEmpty() ? name : path + "." + name, one.path(name), other.path(name), found));
        } else {
            found.add(path);
        }
    }

    /** A {@code [*]} stands for an item of a list, or a value of a map. */
    private boolean isLossy(String path) {
        return lossy.stream()
                .anyMatch(named -> path.matches(Pattern.quote(named).replace("[*]", "\\E(\\[\\*]|\\.[^.]+)\\Q")));
    }

    private static boolean hasFields(JsonNode one, JsonNode other) {
        return one.isObject() && (other.isObject() || other.isMissingNode());
    }
}
