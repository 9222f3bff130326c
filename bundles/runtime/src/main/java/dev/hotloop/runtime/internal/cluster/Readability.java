package dev.hotloop.runtime.internal.cluster;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Finds, as a pure function, what a server admits of a kind and a jar's record cannot hold. It names only what is certain.
 * A field that the jar lacks is skipped on reading, and its ranges, patterns and rules bind only the server.
 */
final class Readability {
    /** Lists the fields that are Java enums. Others that have {@code enum} in their schema can hold any string. */
    private static final String ENUMS = "hotloop.dev/enums";

    private final List<String> problems = new ArrayList<>();
    private final List<String> enums;

    private Readability(JsonNode own) {
        enums = List.of(own.at("/metadata/annotations").path(ENUMS).asString("").split(" ", -1));
    }

    /**
     * @param own the jar's APIResourceSchema
     * @param served an APIResourceSchema or a CRD
     */
    static List<String> problems(JsonNode own, JsonNode served) {
        Readability check = new Readability(own);
        check.same("the scope", own.at("/spec/scope"), served.at("/spec/scope"));
        check.same("the kind", own.at("/spec/names/kind"), served.at("/spec/names/kind"));
        check.versions(own.at("/spec/versions"), served.at("/spec/versions"));
        return check.problems.stream().distinct().toList();
    }

    /** Of several versions, it is unknown which the jar's code reads, so one that fits is enough. */
    private void versions(JsonNode own, JsonNode served) {
        int before = problems.size();
        for (JsonNode version : own) {
            int known = problems.size();
            served.valueStream()
                    .filter(other -> other.path("name").equals(version.path("name"))
                            && other.path("served").asBoolean(false))
                    .map(other -> other.path("schema"))
                    .findAny()
                    .ifPresentOrElse(
                            schema -> field(
                                    "",
                                    version.path("schema"),
                                    schema.has("openAPIV3Schema") ? schema.path("openAPIV3Schema") : schema),
                            () -> problems.add(
                                    "the version " + version.path("name").asString("") + " is not served"));
            if (problems.size() == known) {
                problems.subList(before, known).clear();
                return;
            }
        }
    }

    private void field(String path, JsonNode own, JsonNode served) {
        String type = own.path("type").asString("");
        String servedType = served.path("type").asString("");
        if (type.isEmpty() || servedType.isEmpty()) {
            return;
        }
        if (!type.equals(servedType) && !(type.equals("number") && servedType.equals("integer"))) {
            same(path, own.path("type"), served.path("type"));
            return;
        }
        values(path, own, served);
        for (JsonNode name : own.path("required")) {
            JsonNode field = served.path("properties").path(name.asString());
            // A controller writes its status itself, and an absent number, boolean, list or map reads as empty.
            JsonNode wanted = own.path("properties").path(name.asString());
            if (!path.matches("status(\\..*)?")
                    && (wanted.path("type").asString("").equals("string") || wanted.has("properties"))
                    && !field.has("default")
                    && served.path("required").valueStream().noneMatch(name::equals)) {
                problems.add(below(path, name.asString()) + " is required in the jar, and "
                        + (field.isMissingNode() ? "absent" : "optional") + " on the server");
            }
        }
        own.path("properties")
                .forEachEntry((name, field) -> field(
                        below(path, name), field, served.path("properties").path(name)));
        for (String entries : List.of("items", "additionalProperties")) {
            field(path + "[*]", own.path(entries), served.path(entries));
        }
    }

    private void values(String path, JsonNode own, JsonNode served) {
        List<JsonNode> known = own.path("enum").valueStream().toList();
        if (enums.contains(path) && !known.isEmpty()) {
            if (!served.has("enum") || !served.path("enum").valueStream().allMatch(known::contains)) {
                problems.add(path + " can have other values on the server than the jar's " + known);
            }
            return;
        }
        String format = own.path("format").asString("");
        String servedFormat = served.path("format").asString("");
        boolean fitsInt = served.path("minimum").asDouble(Double.NEGATIVE_INFINITY) >= Integer.MIN_VALUE
                && served.path("maximum").asDouble(Double.POSITIVE_INFINITY) <= Integer.MAX_VALUE;
        if ((format.equals("int32") && servedFormat.equals("int64") && !fitsInt)
                || (format.matches("date|date-time|uuid") && !format.equals(servedFormat))) {
            problems.add(path + " has the format " + format + " in the jar, and not on the server");
        }
    }

    private void same(String what, JsonNode own, JsonNode served) {
        if (!own.equals(served)) {
            problems.add(
                    what + " is " + own.asString("") + " in the jar, and " + served.asString("") + " on the server");
        }
    }

    private static String below(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
