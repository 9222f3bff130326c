package dev.hotloop.install;

import static dev.hotloop.install.SchemaChange.EACH;
import static dev.hotloop.install.SchemaChange.below;

import dev.hotloop.install.SchemaChange.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Compares the served schema of one field with its new one, and then the fields below it. A keyword that it does not know
 * counts as breaking when it changes.
 */
record FieldComparison(
        List<String> path, JsonNode old, JsonNode next, Authorship authorship, List<SchemaChange> changes) {
    static final String RULES = "x-kubernetes-validations";

    private static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
    private static final String INT_OR_STRING = "x-kubernetes-int-or-string";
    private static final String LIST_KEYS = "x-kubernetes-list-map-keys";
    private static final JsonNode ANYTHING = Documents.JSON.createObjectNode().put(KEEPS_UNKNOWN, true);

    static List<SchemaChange> between(JsonNode served, JsonNode wanted, Authorship authorship) {
        List<SchemaChange> changes = new ArrayList<>();
        new FieldComparison(List.of(), served, wanted, authorship, changes).compare();
        return changes;
    }

    /** The schema that a field of that name has in the object. Missing if the server prunes the field. */
    static JsonNode field(JsonNode object, String name) {
        return object.path("properties").has(name) ? object.path("properties").path(name) : undeclared(object);
    }

    static Set<String> keys(JsonNode one, JsonNode other) {
        Set<String> keys = new TreeSet<>(one.propertyNames());
        keys.addAll(other.propertyNames());
        return keys;
    }

    static List<JsonNode> values(JsonNode array) {
        return array.valueStream().toList();
    }

    /** The server leaves out what is false or empty. */
    static boolean differs(JsonNode one, JsonNode other) {
        return !one.equals(other) && !(isBlank(one) && isBlank(other));
    }

    private static boolean isBlank(JsonNode value) {
        return value.isMissingNode()
                || value.isNull()
                || (value.isBoolean() && !value.asBoolean())
                || (value.isArray() && value.isEmpty());
    }

    private static JsonNode undeclared(JsonNode object) {
        JsonNode entries = object.path("additionalProperties");
        if (entries.isObject()) {
            return entries;
        }
        return object.path(KEEPS_UNKNOWN).asBoolean(false) ? ANYTHING : Documents.JSON.missingNode();
    }

    private void compare() {
        String was = typeOf(old);
        String is = typeOf(next);
        if (!was.equals(is)) {
            boolean wider = is.equals("any")
                    || (was.equals("integer") && is.equals("number"))
                    || (was.matches("integer|string") && is.equals("int-or-string"));
            if (!wider) {
                breaking("changes from " + was + " to " + is, was.matches("any|int-or-string") ? null : value -> true);
                return;
            }
            harmless("widens from " + was + " to " + is);
        }
        keys(old, next).forEach(this::keyword);
        if (old.has("items")) {
            compare(EACH, old.path("items"), next.has("items") ? next.path("items") : ANYTHING);
        }
        for (String name : keys(old.path("properties"), next.path("properties"))) {
            if (!path.isEmpty() || !name.matches("apiVersion|kind|metadata")) {
                compare(name, field(old, name), field(next, name));
            } else {
                compare(name, implied(old, name), implied(next, name));
            }
        }
        undeclaredFields();
    }

    /** Every object has these fields, whether or not its schema names them. */
    private static JsonNode implied(JsonNode root, String name) {
        return root.path("properties").has(name)
                ? root.path("properties").path(name)
                : Documents.JSON.createObjectNode().put("type", name.equals("metadata") ? "object" : "string");
    }

    private void undeclaredFields() {
        JsonNode before = undeclared(old);
        JsonNode after = undeclared(next);
        if (before.isMissingNode() != after.isMissingNode()) {
            if (before.isMissingNode()) {
                harmless("now keeps undeclared fields");
            } else {
                breaking(
                        "no longer keeps undeclared fields",
                        value -> value.propertyNames().stream()
                                .anyMatch(name -> field(next, name).isMissingNode()));
            }
        } else if (!before.equals(after)) {
            compare(EACH, before, after);
        }
    }

    private void compare(String step, JsonNode before, JsonNode after) {
        FieldComparison inner = new FieldComparison(below(path, step), before, after, authorship, changes);
        if (before.isMissingNode()) {
            inner.harmless("is added");
        } else if (after.isMissingNode()) {
            inner.breaking("is removed", value -> true);
        } else if (!before.equals(after)) {
            inner.compare();
        }
    }

    private static String typeOf(JsonNode schema) {
        return schema.path(INT_OR_STRING).asBoolean(false)
                ? "int-or-string"
                : schema.path("type").asString("any");
    }

    private void keyword(String key) {
        JsonNode was = old.path(key);
        JsonNode is = next.path(key);
        if (was.equals(is) || (!key.equals("default") && !differs(was, is))) {
            return;
        }
        switch (key) {
            case "type", INT_OR_STRING, "properties", "items", "additionalProperties", KEEPS_UNKNOWN -> {}
            case "description", "title", "example", "externalDocs" -> harmless("has another " + key);
            case "minimum", "minLength", "minItems", "minProperties" -> bound(key, -1);
            case "maximum", "maxLength", "maxItems", "maxProperties" -> bound(key, 1);
            case "required" -> required(values(was), values(is));
            case "enum" -> allowed(values(was), values(is));
            case RULES -> rules(was, is);
            case "default" -> defaults(was, is);
            case "format" -> format(was.asString(""), is.asString(""));
            case "nullable" -> {
                if (is.asBoolean(false)) {
                    harmless("may now be null");
                } else {
                    breaking("may no longer be null", JsonNode::isNull);
                }
            }
            case "x-kubernetes-list-type" -> merging(key, was.asString("atomic"), is.asString("atomic"));
            case "x-kubernetes-map-type" -> merging(key, was.asString("granular"), is.asString("granular"));
            case LIST_KEYS -> merging("list key", sorted(was), sorted(is));
            case "pattern", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "allOf", "anyOf", "oneOf", "not" -> {
                if (isBlank(is)) {
                    loosened(key, was, "loses its " + key);
                } else {
                    breaking("has a new " + key, null);
                }
            }
            default -> breaking("has another " + key, null);
        }
    }

    /** @param sign 1 for an upper bound, and -1 for a lower one */
    private void bound(String key, int sign) {
        double was = old.path(key).asDouble(impliedBound(key, sign));
        double is = next.path(key).asDouble(sign * Double.POSITIVE_INFINITY);
        String text = "changes its %s from %s to %s"
                .formatted(key, old.path(key).asString("none"), next.path(key).asString("none"));
        if (sign * is < sign * was) {
            breaking(text, value -> sign * measure(value) > sign * is);
        } else if (!old.has(key)) {
            harmless(text);
        } else if (is != was) {
            loosened(key, old.path(key), text);
        }
    }

    /** Not every server enforces the range of an int32, but no client could read a value outside it. */
    private double impliedBound(String key, int sign) {
        if (!key.matches("minimum|maximum")) {
            return sign < 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        if (old.path("format").asString("").equals("int32")) {
            return sign < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        }
        return sign * Double.POSITIVE_INFINITY;
    }

    private static double measure(JsonNode value) {
        if (value.isString()) {
            return (double) value.asString().codePoints().count();
        }
        return value.isContainer() ? value.size() : value.asDouble(Double.NaN);
    }

    private void required(List<JsonNode> was, List<JsonNode> is) {
        for (JsonNode entry : is) {
            String name = entry.asString();
            if (was.contains(entry)) {
                continue;
            }
            // The server gives a stored object its defaults whenever it reads it.
            if (field(next, name).has("default")) {
                harmless("now requires " + name + ", which has a default");
            } else {
                String field = String.join(".", below(path, name)).replace("." + EACH, EACH);
                breaking("gets the required field " + field, value -> !value.has(name));
            }
        }
        was.stream()
                .filter(entry -> !is.contains(entry))
                .forEach(entry -> loosened("required", entry, "no longer requires " + entry.asString()));
    }

    private void allowed(List<JsonNode> was, List<JsonNode> is) {
        if (!is.isEmpty() && (was.isEmpty() || !is.containsAll(was))) {
            breaking(
                    was.isEmpty()
                            ? "now allows only " + is
                            : "no longer allows "
                                    + was.stream()
                                            .filter(value -> !is.contains(value))
                                            .toList(),
                    value -> !is.contains(value));
        } else if (is.isEmpty() || !was.containsAll(is)) {
            loosened("enum", old.path("enum"), is.isEmpty() ? "now allows any value" : "now allows " + is);
        }
    }

    private void rules(JsonNode was, JsonNode is) {
        List<JsonNode> before = was.valueStream().map(Authorship::condition).toList();
        List<JsonNode> after = is.valueStream().map(Authorship::condition).toList();
        after.stream()
                .filter(rule -> !before.contains(rule))
                .forEach(rule -> breaking("has the new rule " + rule.path("rule"), null));
        before.stream()
                .filter(rule -> !after.contains(rule))
                .forEach(rule -> loosened(RULES, rule, "loses the rule " + rule.path("rule")));
        if (Set.copyOf(before).equals(Set.copyOf(after))) {
            harmless("has other messages for its rules");
        }
    }

    /** An object that was stored before the field had a default reads as having the present one. */
    private void defaults(JsonNode was, JsonNode is) {
        if (was.isMissingNode()) {
            harmless("gets the default " + is);
        } else if (!was.isNumber() || !is.isNumber() || was.asDouble() != is.asDouble()) {
            breaking("changes its default from " + was + " to " + (is.isMissingNode() ? "none" : is), null);
        }
    }

    private void format(String was, String is) {
        String text = "changes its format from '" + was + "' to '" + is + "'";
        if (is.isEmpty() || is.matches("int64|double")) {
            harmless(text);
        } else {
            breaking(text, null);
        }
    }

    private void merging(String what, String was, String is) {
        if (!was.equals(is)) {
            breaking("changes its " + what + " from " + was + " to " + is, value -> !value.isEmpty());
        }
    }

    private static String sorted(JsonNode keys) {
        return keys.valueStream().map(JsonNode::asString).sorted().collect(Collectors.joining(", ", "[", "]"));
    }

    private void loosened(String key, JsonNode constraint, String text) {
        if (authorship.wrote(path, key, constraint)) {
            harmless(text);
        } else {
            breaking(text + ", which hotloop did not write", null);
        }
    }

    private void harmless(String text) {
        changes.add(new SchemaChange(path, text, Effect.HARMLESS, null));
    }

    private void breaking(String text, @Nullable Predicate<JsonNode> harms) {
        changes.add(new SchemaChange(path, text, Effect.BREAKING, harms));
    }
}
