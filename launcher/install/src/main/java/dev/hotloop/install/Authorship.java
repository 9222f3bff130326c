package dev.hotloop.install;

import static dev.hotloop.install.FieldComparison.RULES;
import static dev.hotloop.install.SchemaChange.EACH;
import static dev.hotloop.install.SchemaChange.below;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Which constraints of a served schema came from a jar, as opposed to an administrator's edit. The installer notes a hash
 * of each in an annotation of the APIResourceSchema or CRD.
 *
 * @param hashes null without that annotation. Then only CEL rules are taken to be an administrator's.
 */
record Authorship(@Nullable Set<String> hashes) {
    private static final String ANNOTATION = "hotloop.dev/constraints";
    private static final String CONSTRAINTS = "(min|max|exclusiveM).*|enum|pattern|multipleOf|(all|any|one)Of|not";

    static Authorship of(JsonNode served) {
        JsonNode noted = served.at("/metadata/annotations").path(ANNOTATION);
        return new Authorship(
                noted.isString() ? Set.copyOf(List.of(noted.asString().split(" ", -1))) : null);
    }

    /** Notes all constraints of the APIResourceSchema or CRD as the installer's. */
    static ObjectNode noted(ObjectNode document) {
        Set<String> hashes = new TreeSet<>();
        document.at("/spec/versions").forEach(version -> collect(List.of(), SchemaComparison.openApi(version), hashes));
        document.withObject("/metadata/annotations").put(ANNOTATION, String.join(" ", hashes));
        return document;
    }

    static void copy(JsonNode from, ObjectNode to) {
        JsonNode noted = from.at("/metadata/annotations").path(ANNOTATION);
        if (noted.isString()) {
            to.withObject("/metadata/annotations").set(ANNOTATION, noted);
        }
    }

    /** The part of a CEL rule that decides what is refused. */
    static JsonNode condition(JsonNode rule) {
        return Documents.JSON
                .createObjectNode()
                .put("rule", rule.path("rule").asString("").strip())
                .put("optionalOldSelf", rule.path("optionalOldSelf").asBoolean(false));
    }

    /** The same for a value as a jar has it and as the server returns it, with sorted keys and numbers as doubles. */
    static String hash(String prefix, JsonNode value) {
        return UUID.nameUUIDFromBytes((prefix + canonical(value)).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }

    /** @param constraint for {@code required} one name, and for rules one {@link #condition} */
    boolean wrote(List<String> path, String keyword, JsonNode constraint) {
        return hashes == null ? !keyword.equals(RULES) : hashes.contains(hash(path + keyword, constraint));
    }

    private static void collect(List<String> path, JsonNode schema, Set<String> hashes) {
        schema.forEachEntry((key, value) -> {
            switch (key) {
                case "properties" -> value.forEachEntry((name, field) -> collect(below(path, name), field, hashes));
                case "items", "additionalProperties" -> collect(below(path, EACH), value, hashes);
                case "required" -> value.forEach(name -> hashes.add(hash(path + key, name)));
                case RULES -> value.forEach(rule -> hashes.add(hash(path + key, condition(rule))));
                default -> {
                    if (key.matches(CONSTRAINTS)) {
                        hashes.add(hash(path + key, value));
                    }
                }
            }
        });
    }

    private static String canonical(JsonNode value) {
        if (value.isObject()) {
            TreeMap<String, String> fields = new TreeMap<>();
            value.forEachEntry((name, field) -> fields.put(name, canonical(field)));
            return fields.toString();
        }
        if (value.isArray()) {
            return value.valueStream().map(Authorship::canonical).collect(Collectors.joining(",", "[", "]"));
        }
        // Double.toString differs between JDKs.
        return value.isNumber() ? Double.toHexString(value.asDouble()) : value.toString();
    }
}
