package dev.hotloop.manifests.generator;

import static dev.hotloop.manifests.generator.OpenApi.typed;

import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schemas of the Java types that are one JSON value. Each admits only what its type can read. The patterns mean the
 * same in RE2, which the server uses, and in Java.
 */
final class Scalars {
    /** With 13 digits and eight terms, the sum fits a {@link Duration}. */
    private static final String NUMBER = "([0-9]{1,13}(\\.[0-9]{0,18})?|\\.[0-9]{1,18})";

    /** Go's form, with days too, or ISO 8601's. */
    private static final String DURATION = "^[-+]?(0|(" + NUMBER + "(ns|us|µs|μs|ms|s|m|h|d)){1,8}"
            + "|P[0-9]{1,13}D|P([0-9]{1,13}D)?T(-?" + NUMBER + "[HMS]){1,3})$";

    /** The format {@code byte} would refuse an empty array. */
    private static final String BASE64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";

    private static final Map<Class<?>, ObjectNode> SCHEMAS = Map.ofEntries(
            Map.entry(String.class, typed("string")),
            Map.entry(URI.class, uri()),
            Map.entry(Duration.class, typed("string").put("pattern", DURATION)),
            Map.entry(byte[].class, typed("string").put("pattern", BASE64)),
            Map.entry(UUID.class, typed("string").put("format", "uuid")),
            Map.entry(Instant.class, typed("string").put("format", "date-time")),
            Map.entry(OffsetDateTime.class, typed("string").put("format", "date-time")),
            Map.entry(LocalDate.class, typed("string").put("format", "date")),
            Map.entry(boolean.class, typed("boolean")),
            Map.entry(Boolean.class, typed("boolean")),
            Map.entry(int.class, int32()),
            Map.entry(Integer.class, int32()),
            Map.entry(long.class, typed("integer").put("format", "int64")),
            Map.entry(Long.class, typed("integer").put("format", "int64")),
            Map.entry(double.class, typed("number")),
            Map.entry(Double.class, typed("number")),
            Map.entry(BigDecimal.class, typed("number")));

    private Scalars() {}

    static Optional<ObjectNode> schemaOf(Class<?> type) {
        return Optional.ofNullable(SCHEMAS.get(type)).map(ObjectNode::deepCopy);
    }

    /** A string that the type with that schema can read. */
    static String exampleString(JsonNode schema) {
        return switch (schema.path("format").asString(schema.path("pattern").asString(""))) {
            case "date-time" -> "2030-01-02T03:04:05Z";
            case "date" -> "2030-01-02";
            case "uuid" -> "00000000-0000-0000-0000-000000000001";
            case DURATION -> "5m";
            default -> "text";
        };
    }

    /** Kubernetes 1.34 does not enforce the format's range. */
    private static ObjectNode int32() {
        return typed("integer")
                .put("format", "int32")
                .put("minimum", Integer.MIN_VALUE)
                .put("maximum", Integer.MAX_VALUE);
    }

    /**
     * The format {@code uri} admits spaces, which {@link URI} refuses, and refuses relative references. One pattern is for
     * the characters and one for the structure, so that the usual mistake gets the shorter message.
     */
    private static ObjectNode uri() {
        String ipv6 = IntStream.rangeClosed(1, 6)
                .mapToObj(before -> "(<hex>:){1," + before + "}(:<hex>){1," + (7 - before) + "}")
                .collect(Collectors.joining("|", "(<hex>:){7}<hex>|(<hex>:){1,7}:|:(:<hex>){1,7}|::|", ""));
        String structure = ("^((<scheme>)?(//(<name>+|\\[(" + ipv6
                        + ")\\](:[0-9]{0,5})?)(/<path>)?|///<path>|/(<name><path>)?)"
                        + "|<scheme><name><path>|([^:/?#\\[\\]]+(/<path>)?)?)(\\?[^#]*)?(#[^#]*)?$")
                .replace("<scheme>", "[A-Za-z][A-Za-z0-9+.-]*:")
                .replace("<name>", "[^/?#\\[\\]]")
                .replace("<path>", "[^?#\\[\\]]*")
                .replace("<hex>", "[0-9A-Fa-f]{1,4}");
        ObjectNode schema = typed("string").put("pattern", "^([^\\p{Cc}\\p{Z}\"%<>\\\\^`{|}]|%[0-9A-Fa-f]{2})*$");
        schema.putArray("allOf").addObject().put("pattern", structure);
        return schema;
    }
}
