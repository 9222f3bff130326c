package dev.hotloop.manifests.generator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.schema.Matches;
import dev.hotloop.runtime.schema.Range;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever a generated schema admits, its record reads. The formats are as lax here as the server's are. */
class ReadabilityTest {
    enum Colour {
        @JsonProperty("dark-red")
        RED,
        GREEN
    }

    enum Level {
        LOW,
        HIGH;

        @JsonValue
        int number() {
            return 10 * (ordinal() + 1);
        }
    }

    record Inner(Colour colour, @Nullable Duration pause, Set<Colour> colours) {}

    record Everything(
            String text,
            URI uri,
            Duration duration,
            @Matches("m") @Nullable Duration minutes,
            UUID uuid,
            Instant instant,
            OffsetDateTime time,
            LocalDate date,
            byte[] bytes,
            boolean flag,
            int small,
            @Range(min = 0, max = 1L << 40) int bounded,
            @Nullable Long large,
            double ratio,
            @Nullable BigDecimal amount,
            Level level,
            Set<Inner> inners,
            List<@Nullable String> gaps,
            Map<String, List<Map<String, @Nullable Integer>>> nested,
            @Nullable JsonNode any,
            @Nullable ObjectNode object,
            Map<String, JsonNode> trees) {}

    private static final ObjectNode SCHEMA = new OpenApi(Descriptions.NONE).of(Everything.class);

    /** Pieces of durations, URIs and Base64, good and bad. The schema's patterns pick from their concatenations. */
    private static final Arbitrary<String> TEXTS = Arbitraries.oneOf(
            joined(
                    "0",
                    "5m",
                    "1.5h",
                    ".5s",
                    "2.s",
                    "3µs",
                    "4μs",
                    "7d",
                    "9999999999999d",
                    "99999999999999999999h",
                    "1ns",
                    "-",
                    "+",
                    "P",
                    "PT",
                    "T",
                    "1D",
                    "1.5H",
                    "-2M",
                    "0.1234567891S",
                    "9999999999999H",
                    " ",
                    "5",
                    "m"),
            joined(
                    "http:",
                    "//",
                    "/",
                    "a",
                    "é",
                    ":",
                    "80",
                    "@",
                    "?",
                    "#",
                    "[",
                    "]",
                    "[::1]",
                    "[1:2:3:4:5:6:7:8]",
                    "[:::]",
                    "[1:2:3:4::5:6:7:8]",
                    "%",
                    "%2f",
                    " ",
                    "\u00a0",
                    "\u2028",
                    "|",
                    "\\",
                    "_",
                    ".",
                    "-",
                    "\n"),
            joined("QUJD", "QQ==", "QUI=", "Q", "=", "+/+/", "-_-_", "\n"));

    @Property(seed = "12", tries = 300)
    void everyAdmittedObjectIsReadAndThenSettles(@ForAll("objects") JsonNode admitted) {
        JsonNode written = Json.tree(Json.read(Json.bytes(admitted), Everything.class));
        JsonNode stored = Json.parse(Json.bytes(written));

        assertThat(Json.same(written, stored)).isTrue();
        assertThat(Json.same(Json.tree(Json.read(stored, Everything.class)), stored))
                .isTrue();
    }

    @Property(seed = "12", tries = 3000)
    void everyAdmittedUriIsRead(@ForAll("uris") JsonNode admitted) {
        assertThat(Json.read(admitted, URI.class)).hasToString(admitted.asString());
    }

    @Property(seed = "12")
    void everyAdmittedDurationIsRead(@ForAll("durations") JsonNode admitted) {
        assertThat(Json.read(admitted, Duration.class)).isNotNull();
    }

    @Property(seed = "12")
    void everyWrittenDurationIsAdmitted(@ForAll long millis, @ForAll short nanos) {
        String written = Json.tree(Duration.ofMillis(millis).plusNanos(nanos)).asString();

        assertThat(written).matches(SCHEMA.at("/properties/duration/pattern").asString());
    }

    @Provide
    Arbitrary<JsonNode> objects() {
        return admittedBy(SCHEMA);
    }

    @Provide
    Arbitrary<JsonNode> uris() {
        return admittedBy(SCHEMA.at("/properties/uri"));
    }

    @Provide
    Arbitrary<JsonNode> durations() {
        return admittedBy(SCHEMA.at("/properties/duration"));
    }

    private static Arbitrary<JsonNode> admittedBy(JsonNode schema) {
        Arbitrary<?> values = schema.has("enum")
                ? Arbitraries.of(schema.path("enum").values())
                : switch (schema.path("type").asString("any")) {
                    case "string" -> strings(schema);
                    case "boolean" -> Arbitraries.of(true, false);
                    case "integer" ->
                        Arbitraries.longs()
                                .between(
                                        schema.path("minimum").asLong(Long.MIN_VALUE),
                                        schema.path("maximum").asLong(Long.MAX_VALUE));
                    case "number" ->
                        Arbitraries.oneOf(
                                Arbitraries.longs(),
                                Arbitraries.longs()
                                        .map(Double::longBitsToDouble)
                                        .filter(Double::isFinite));
                    case "array" -> admittedBy(schema.path("items")).list().ofMaxSize(3);
                    case "object" -> objects(schema);
                    default ->
                        Arbitraries.of("1", "\"\"", "[null]", "{\"a\":{}}", "0.5")
                                .map(Json::parse);
                };
        return values.injectNull(schema.has("nullable") ? 0.3 : 0).map(Json::tree);
    }

    private static Arbitrary<?> objects(JsonNode schema) {
        if (!schema.has("properties")) {
            return Arbitraries.maps(TEXTS, admittedBy(schema.path("additionalProperties")))
                    .ofMaxSize(2);
        }
        List<String> required =
                schema.path("required").valueStream().map(JsonNode::asString).toList();
        List<Arbitrary<ObjectNode>> fields = schema.path("properties")
                .propertyStream()
                .map(field -> admittedBy(field.getValue())
                        .optional(required.contains(field.getKey()) ? 1 : 0.6)
                        .map(value -> value.map(node -> Json.object().set(field.getKey(), node))
                                .orElse(Json.object())))
                .toList();
        return Combinators.combine(fields).as(all -> all.stream().reduce(Json.object(), ObjectNode::setAll));
    }

    private static Arbitrary<String> strings(JsonNode schema) {
        Arbitrary<String> dates = Arbitraries.of("0001-01-01", "1969-12-31", "2028-02-29", "9999-12-31");
        List<Pattern> patterns = Stream.concat(
                        Stream.of(schema), schema.path("allOf").valueStream())
                .map(part -> Pattern.compile(part.path("pattern").asString("").replaceFirst("\\$$", "\\\\z")))
                .toList();
        return switch (schema.path("format").asString("")) {
            case "" ->
                TEXTS.filter(text ->
                        patterns.stream().allMatch(each -> each.matcher(text).find()));
            case "date" -> dates;
            case "date-time" ->
                Combinators.combine(List.of(
                                dates,
                                Arbitraries.of("T", "t"),
                                Arbitraries.of("00:00:00", "23:59:59"),
                                Arbitraries.of("", ".5", ",25", "x1", "777", "+01", ".1234567891234"),
                                Arbitraries.of("Z", "z", "+02:00", "-00:30", "+18:01", "-99:99"),
                                Arbitraries.of("", "", "T", "tail\n")))
                        .as(parts -> String.join("", parts));
            case "uuid" ->
                Arbitraries.of("", "-")
                        .list()
                        .ofSize(4)
                        .map(hyphens -> "FFFFabcd%s0123%s4567%sF9ab%s0123456789ab".formatted(hyphens.toArray()));
            default -> throw new AssertionError("Teach this test the format of " + schema);
        };
    }

    private static Arbitrary<String> joined(String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(6).map(list -> String.join("", list));
    }
}
