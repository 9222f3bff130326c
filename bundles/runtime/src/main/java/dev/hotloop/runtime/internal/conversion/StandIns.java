package dev.hotloop.runtime.internal.conversion;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Lets a converter that expects whole objects convert a part of one. Thread-safe.
 *
 * <p>During an apply the server converts just the fields that some managers own, to learn their paths in another version. It
 * removes from the object what it does not find in the answer, and ignores the values. So a required field that the part lacks
 * gets any value that the converter takes.
 */
final class StandIns {
    /** Tried in turn, since a converter may parse a string. */
    private static final List<String> STRINGS = List.of(
            "1", "1Gi", "1s", "a", "", "1.0.0", "a/a", "a:1", "a@a.a", "https://a.a/a", "1.1.1.1", "1.1.1.0/24");

    private static final Map<String, String> FORMATS = Map.of(
            "date-time", "2000-01-01T00:00:00Z", "date", "2000-01-01", "uuid", "00000000-0000-4000-8000-000000000000");

    private final Function<Kind<?>, JsonNode> source;
    private final Map<Kind<?>, JsonNode> schemas = new ConcurrentHashMap<>();

    /** @param source gives a version's OpenAPI schema, or a missing node */
    StandIns(Function<Kind<?>, JsonNode> source) {
        this.source = source;
    }

    /** The schema that the build has generated for the record. */
    static JsonNode generatedFor(Kind<?> kind) {
        try (InputStream in = kind.type().getResourceAsStream("/META-INF/hotloop/" + kind.export() + ".yaml")) {
            List<JsonNode> documents = in == null
                    ? List.of()
                    : YAMLMapper.shared()
                            .readerFor(JsonNode.class)
                            .<JsonNode>readValues(in)
                            .readAll();
            return documents.stream()
                    .map(document -> document.path("spec"))
                    .filter(spec -> spec.path("group").asString("").equals(kind.group())
                            && spec.at("/names/plural").asString("").equals(kind.plural()))
                    .flatMap(spec -> spec.path("versions").valueStream())
                    .filter(version -> version.path("name").asString("").equals(kind.version()))
                    .map(version -> version.path("schema"))
                    .findAny()
                    .orElse(MissingNode.getInstance());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws what the converter throws for the part as it is, if it takes none of the stand-ins either. */
    ObjectNode convert(ObjectNode part, Kind<?> kind, UnaryOperator<ObjectNode> converter) {
        JsonNode schema = schemas.computeIfAbsent(kind, source);
        Set<ObjectNode> tried = new LinkedHashSet<>();
        for (String text : STRINGS) {
            ObjectNode whole = part.deepCopy();
            List<JsonPointer> defaulted = new ArrayList<>();
            complete(whole, schema, JsonPointer.empty(), text, defaulted);
            try {
                if (tried.add(whole)) {
                    return withoutDefaults(converter.apply(whole), whole, defaulted);
                }
            } catch (RuntimeException refused) {
                // The next string may do.
            }
        }
        return converter.apply(part);
    }

    /** Else the server would keep a value that its manager has stopped applying, in place of the default. */
    private static ObjectNode withoutDefaults(ObjectNode result, ObjectNode whole, List<JsonPointer> defaulted) {
        for (JsonPointer at : defaulted) {
            if (Json.same(result.at(at), whole.at(at)) && result.at(at.head()) instanceof ObjectNode parent) {
                parent.remove(at.last().getMatchingProperty());
            }
        }
        return result;
    }

    private static void complete(
            JsonNode value, JsonNode schema, JsonPointer at, String text, List<JsonPointer> defaulted) {
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            complete(value.path(i), schema.path("items"), at.appendIndex(i), text, defaulted);
        }
        if (!(value instanceof ObjectNode object) || schema.isMissingNode()) {
            return;
        }
        JsonNode fields = schema.path("properties");
        fields.forEachEntry((name, field) -> {
            if (field.has("default") && !object.has(name)) {
                object.set(name, field.path("default").deepCopy());
                defaulted.add(at.appendProperty(name));
            }
        });
        for (JsonNode name : schema.path("required")) {
            object.putIfAbsent(name.asString(), standIn(fields.path(name.asString()), text));
        }
        object.forEachEntry((name, inner) -> complete(
                inner,
                fields.has(name) ? fields.path(name) : schema.path("additionalProperties"),
                at.appendProperty(name),
                text,
                defaulted));
    }

    private static JsonNode standIn(JsonNode field, String text) {
        if (field.has("enum")) {
            return field.at("/enum/0");
        }
        return switch (field.path("type").asString("")) {
            case "boolean" -> Json.tree(false);
            case "integer", "number" ->
                Json.tree(Math.min(
                        Math.max(1, field.path("minimum").asLong(1)),
                        field.path("maximum").asLong(Long.MAX_VALUE)));
            case "string" -> Json.tree(string(field, text));
            case "array" ->
                Json.tree(
                        field.path("minItems").asInt(0) > 0 ? List.of(standIn(field.path("items"), text)) : List.of());
            default -> Json.object();
        };
    }

    private static String string(JsonNode field, String preferred) {
        Pattern pattern = Pattern.compile(field.path("pattern").asString(""));
        return Objects.requireNonNullElseGet(
                FORMATS.get(field.path("format").asString("")),
                () -> Stream.concat(Stream.of(preferred), STRINGS.stream())
                        .filter(pattern.asPredicate())
                        .findFirst()
                        .orElse(preferred));
    }
}
