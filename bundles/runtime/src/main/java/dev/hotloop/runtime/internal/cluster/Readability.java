package dev.hotloop.runtime.internal.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Finds, as a pure function, what a server admits of a kind and a jar's record cannot hold. It names only what is certain.
 * A field that the jar lacks is skipped on reading, and its ranges, patterns and rules bind only the server.
 */
final class Readability {
    static final String NEEDS_CONVERTER = "the server needs a converter for ";

    /** Lists the fields that are Java enums. Others that have {@code enum} in their schema can hold any string. */
    private static final String ENUMS = "hotloop.dev/enums";

    private final List<String> problems = new ArrayList<>();
    private final List<String> enums;
    /** The version that is being compared. */
    private String version = "";

    private Readability(JsonNode own) {
        enums = List.of(own.at("/metadata/annotations").path(ENUMS).asString("").split(" ", -1));
    }

    /**
     * @param own the jar's APIResourceSchema
     * @param served an APIResourceSchema or a CRD
     * @param converted the versions between which the jar converts
     */
    static List<String> problems(JsonNode own, JsonNode served, Set<String> converted) {
        Readability check = new Readability(own);
        check.same("the scope", own.at("/spec/scope"), served.at("/spec/scope"));
        check.same("the kind", own.at("/spec/names/kind"), served.at("/spec/names/kind"));
        check.versions(
                own.at("/spec/versions"),
                served.at("/spec/versions"),
                own.at("/spec").has("conversion"));
        check.converters(served.path("spec"), converted);
        return check.problems.stream().distinct().toList();
    }

    /**
     * A version that is not served yet, or no longer, is fine beside one that is.
     *
     * @param readsAll false if it is unknown which of its versions the jar's code reads, so that one that fits is enough
     */
    private void versions(JsonNode own, JsonNode served, boolean readsAll) {
        int before = problems.size();
        boolean someServed = false;
        for (JsonNode ownVersion : own) {
            version = ownVersion.path("name").asString("");
            for (JsonNode other : served) {
                if (other.path("name").asString("").equals(version)
                        && other.path("served").asBoolean(false)) {
                    someServed = true;
                    int known = problems.size();
                    JsonNode schema = other.path("schema");
                    field(
                            "",
                            ownVersion.path("schema"),
                            schema.has("openAPIV3Schema") ? schema.path("openAPIV3Schema") : schema);
                    if (!readsAll && problems.size() == known) {
                        problems.subList(before, known).clear();
                        return;
                    }
                }
            }
        }
        if (!someServed) {
            own.forEach(each -> problems.add("the version " + each.path("name").asString("") + " is not served"));
        }
    }

    /** Objects can be stored, or have owners, in any version that the schema lists, served or not. */
    private void converters(JsonNode served, Set<String> converted) {
        JsonNode address = served.at("/conversion/webhook/clientConfig");
        String path = "/convert/" + served.path("group").asString("") + "/"
                + served.at("/names/plural").asString("");
        boolean asksHosts = address.path("url").asString("").endsWith(path)
                || address.at("/service/path").asString("").endsWith(path);
        List<String> lacking = served.path("versions")
                .valueStream()
                .map(each -> each.path("name").asString(""))
                .filter(name -> !converted.contains(name))
                .toList();
        if (asksHosts && served.path("versions").size() > 1 && !lacking.isEmpty()) {
            problems.add(NEEDS_CONVERTER + String.join(" and ", lacking) + ", and the jar has none");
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
        if ((enums.contains(path) || enums.contains(version + ":" + path)) && !known.isEmpty()) {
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
