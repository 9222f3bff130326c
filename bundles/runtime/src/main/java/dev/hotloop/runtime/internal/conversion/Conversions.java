package dev.hotloop.runtime.internal.conversion;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.schema.Default;
import dev.hotloop.runtime.spi.Conversion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts the objects of one kind between any two of its versions. Thread-safe.
 *
 * <p>The server fails a whole list, of every tenant, if one object cannot be converted. So an object for which a converter
 * throws is given out with its metadata alone, {@link #UNCONVERTED}, and its content in {@link Kept}, from where the way back
 * takes it.
 */
public final class Conversions {
    /** The annotation that says why an object has no content in this version. */
    public static final String UNCONVERTED = "hotloop.dev/unconverted";

    /** The entry of {@link Kept} that holds an unconverted object's apiVersion and content. No version has this name. */
    private static final String ORIGINAL = "_original";

    private static final int LONGEST_REASON = 300;

    private final List<Step> steps;
    private final StandIns standIns;
    private final Map<String, Kind<?>> versions = new HashMap<>();

    /** @param conversions of one kind; at least one */
    public Conversions(List<Conversion> conversions) {
        this(conversions, new StandIns(StandIns::generatedFor));
    }

    Conversions(List<Conversion> conversions, StandIns standIns) {
        this.standIns = standIns;
        steps = conversions.stream()
                .flatMap(conversion -> Stream.of(new Step(conversion, true, null), new Step(conversion, false, null)))
                .toList();
        steps.forEach(step -> versions.put(step.from().apiVersion(), step.from()));
    }

    /**
     * Those that the loader's jars list, by resource, such as {@code disks.example.com}.
     *
     * @throws IllegalArgumentException if a converter cannot be made
     */
    public static Map<String, Conversions> in(ClassLoader loader) {
        List<Conversion> all = new ArrayList<>();
        try {
            for (URL file : Collections.list(loader.getResources(Conversion.FILE))) {
                try (InputStream in = file.openStream()) {
                    all.addAll(Conversion.read(new String(in.readAllBytes(), StandardCharsets.UTF_8), loader));
                }
            }
        } catch (IOException | ReflectiveOperationException | LinkageError e) {
            throw new IllegalArgumentException("The converters in " + Conversion.FILE + " cannot be made: " + e, e);
        }
        return all.stream()
                .collect(Collectors.groupingBy(
                        Conversion::resource, Collectors.collectingAndThen(Collectors.toList(), Conversions::new)));
    }

    /** @throws ApiException.Invalid for an unconverted object, which a controller would take for an empty one */
    public static void requireConverted(Meta metadata) {
        String reason = metadata.annotations().get(UNCONVERTED);
        if (reason != null) {
            throw new ApiException.Invalid(
                    metadata.name() + " has the annotation " + UNCONVERTED + ". " + reason
                            + ". Correct the converter or the object, and write the object again in the first of those versions.");
        }
    }

    /** Any of its versions. */
    public Kind<?> kind() {
        return steps.get(0).from();
    }

    public boolean has(String apiVersion) {
        return versions.containsKey(apiVersion);
    }

    /**
     * A new tree, which may share parts with the object.
     *
     * @throws ApiException.Invalid if there is no way between the versions, or the result would be stored and lack values
     */
    public ObjectNode convert(ObjectNode object, String apiVersion) {
        return convert(object, apiVersion, null);
    }

    /**
     * Like {@link #convert}, for what the server converts to work out who owns which field; see {@link StandIns}.
     *
     * @throws ApiException.Invalid also if the converter throws, since the server would remove what the answer lacks
     */
    public ObjectNode convertPart(ObjectNode part, String apiVersion) {
        return convert(part, apiVersion, standIns);
    }

    private ObjectNode convert(ObjectNode object, String apiVersion, @Nullable StandIns ifPart) {
        String from = object.path("apiVersion").asString("");
        List<Step> way = way(from, apiVersion).orElse(null);
        if (way == null) {
            throw new ApiException.Invalid(
                    "This jar cannot convert " + describe(object) + " from " + from + " to " + apiVersion + ".");
        }
        if (way.isEmpty()) {
            return object;
        }
        ObjectNode metadata = Json.object();
        object.path("metadata").forEachEntry(metadata::set);
        ObjectNode annotations = metadata.putObject("annotations");
        object.at("/metadata/annotations").forEachEntry(annotations::set);
        String text = annotations.path(Kept.ANNOTATION).asString("");
        ObjectNode kept = Kept.read(text);
        ObjectNode content = Step.contentOf(object);

        JsonNode original = kept.remove(ORIGINAL);
        if (original != null
                && annotations.has(UNCONVERTED)
                && isBlank(content, way.get(0).from())) {
            String writtenAs = original.path("apiVersion").asString("");
            Optional<List<Step>> fromOriginal = way(writtenAs, apiVersion);
            if (fromOriginal.isPresent()) {
                from = writtenAs;
                content = Step.contentOf(original);
                way = fromOriginal.get();
            }
        }
        annotations.remove(List.of(Kept.ANNOTATION, UNCONVERTED));

        ObjectNode result = Json.object().put("apiVersion", apiVersion).put("kind", kind().name());
        try {
            ObjectNode losses = kept.deepCopy();
            JsonNode shown = Json.object().put("name", "").setAll(metadata).without("managedFields");
            ObjectNode converted = content;
            for (Step step : way) {
                converted = new Step(step.conversion(), step.up(), ifPart).convert(converted, shown, losses);
            }
            result.setAll(converted);
            kept = losses;
        } catch (RuntimeException | StackOverflowError | AssertionError e) {
            if (ifPart != null) {
                throw new ApiException.Invalid(reason(from, apiVersion, e) + ". It was given " + describe(object)
                        + ", or only the fields that some of its managers own.");
            }
            annotations.put(UNCONVERTED, reason(from, apiVersion, e));
            kept.putObject(ORIGINAL).put("apiVersion", from).setAll(content);
        }
        if (!kept.isEmpty()) {
            annotations.put(Kept.ANNOTATION, Kept.write(kept));
        }
        if (text.equals(Kept.TOO_LARGE) || (!kept.isEmpty() && !Kept.fits(annotations))) {
            refuseToStore(object, apiVersion);
            Kept.markTooLarge(annotations);
        }
        return result.set("metadata", annotations.isEmpty() ? metadata.without("annotations") : metadata);
    }

    /** Such as {@code Disk default/data (uid 1f2e…)}. The server seldom tells the workspace. */
    public static String describe(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        String namespace = metadata.path("namespace").asString("");
        String cluster = metadata.path("annotations").path("kcp.io/cluster").asString("");
        return object.path("kind").asString("") + " " + (namespace.isEmpty() ? "" : namespace + "/")
                + metadata.path("name").asString("") + " (uid "
                + metadata.path("uid").asString("none")
                + (cluster.isEmpty() ? "" : ", cluster " + cluster) + ")";
    }

    /** The schema of a record without {@link ApiKind} is hand-written, and any of its versions may be the stored one. */
    private void refuseToStore(JsonNode object, String apiVersion) {
        ApiKind api = Objects.requireNonNull(versions.get(apiVersion)).type().getAnnotation(ApiKind.class);
        if (api == null || api.storage()) {
            throw new ApiException.Invalid(
                    describe(object) + " has more values that one of its versions cannot hold than"
                            + " fit into its annotations. Shrink it, or write it as " + apiVersion + ".");
        }
    }

    /** Whether nobody has given an unconverted object content since. The server fills in defaults by itself. */
    private static boolean isBlank(ObjectNode content, Kind<?> kind) {
        List<String> defaulted = Stream.ofNullable(kind.type().getRecordComponents())
                .flatMap(Arrays::stream)
                .filter(component -> component.isAnnotationPresent(Default.class))
                .map(Field::nameOf)
                .toList();
        return content.propertyNames().stream().allMatch(name -> name.equals("status") || defaulted.contains(name));
    }

    private static String reason(String from, String to, Throwable failure) {
        String reason = "The conversion from " + from + " to " + to + " failed: " + failure;
        return reason.substring(
                0, reason.offsetByCodePoints(0, Math.min(LONGEST_REASON, reason.codePointCount(0, reason.length()))));
    }

    private Optional<List<Step>> way(String from, String to) {
        Map<String, List<Step>> ways = new HashMap<>(Map.of(from, List.of()));
        Deque<String> open = new ArrayDeque<>(List.of(from));
        while (!open.isEmpty()) {
            String at = open.remove();
            for (Step step : steps) {
                if (step.from().apiVersion().equals(at)
                        && !ways.containsKey(step.to().apiVersion())) {
                    List<Step> way = new ArrayList<>(ways.getOrDefault(at, List.of()));
                    way.add(step);
                    ways.put(step.to().apiVersion(), way);
                    open.add(step.to().apiVersion());
                }
            }
        }
        return Optional.ofNullable(has(to) ? ways.get(to) : null);
    }
}
