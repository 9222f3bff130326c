package dev.hotloop.install;

import dev.hotloop.install.SchemaChange.Effect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Compares two definitions of a kind, as a pure function. A change is harmless only if it is known that no stored value is
 * lost, reads differently or is refused afterwards. This class compares names and versions, and {@link FieldComparison}
 * the fields.
 */
final class SchemaComparison {
    private static final String DEFAULT_NAMES = "DNS1123Subdomain";
    private static final Set<String> OF_KIND =
            Set.of("group", "names", "scope", "versions", "conversion", "nameValidation");
    private static final Set<String> OF_VERSION = Set.of("name", "served", "storage", "schema", "subresources");
    private static final Set<String> FOR_DISPLAY = Set.of(
            "singular", "shortNames", "categories", "additionalPrinterColumns", "deprecated", "deprecationWarning");

    private final List<SchemaChange> changes = new ArrayList<>();

    private SchemaComparison() {}

    /** Takes the specs of two APIResourceSchemas, or of two CRDs. */
    static List<SchemaChange> between(JsonNode served, JsonNode wanted, Authorship authorship) {
        SchemaComparison comparison = new SchemaComparison();
        comparison.kind(served, wanted);
        comparison.versions(served, wanted, authorship);
        Map<String, SchemaChange> distinct = new LinkedHashMap<>();
        comparison.changes.forEach(change -> distinct.putIfAbsent(change.toString(), change));
        return List.copyOf(distinct.values());
    }

    static JsonNode version(JsonNode spec, String name) {
        return spec.path("versions")
                .valueStream()
                .filter(version -> nameOf(version).equals(name))
                .findAny()
                .orElse(Documents.JSON.missingNode());
    }

    static JsonNode storedVersion(JsonNode spec) {
        return spec.path("versions")
                .valueStream()
                .filter(version -> version.path("storage").asBoolean(false))
                .findAny()
                .orElse(spec.at("/versions/0"));
    }

    /** The stored version comes first, if it is served. If none is, it stands alone. */
    static List<JsonNode> servedVersions(JsonNode spec) {
        JsonNode stored = storedVersion(spec);
        List<JsonNode> served = Stream.concat(
                        Stream.of(stored), spec.path("versions").valueStream())
                .filter(SchemaComparison::isServed)
                .distinct()
                .toList();
        return served.isEmpty() ? List.of(stored) : served;
    }

    static String apiVersion(JsonNode spec, JsonNode version) {
        return spec.path("group").asString() + "/" + nameOf(version);
    }

    static String nameOf(JsonNode version) {
        return version.path("name").asString("");
    }

    static boolean isServed(JsonNode version) {
        return version.path("served").asBoolean(true) && !version.isMissingNode();
    }

    static JsonNode openApi(JsonNode version) {
        JsonNode schema = version.path("schema");
        return schema.has("openAPIV3Schema") ? schema.path("openAPIV3Schema") : schema;
    }

    private void kind(JsonNode served, JsonNode wanted) {
        for (String pointer : List.of("/scope", "/names/kind")) {
            if (!served.at(pointer).equals(wanted.at(pointer))) {
                add(
                        Effect.BREAKING,
                        "the %s changes from %s to %s"
                                .formatted(
                                        pointer.substring(pointer.lastIndexOf('/') + 1),
                                        served.at(pointer).asString(""),
                                        wanted.at(pointer).asString("")));
            }
        }
        conversion(served, wanted);
        // kcp fills this in.
        String names = wanted.path("nameValidation").asString(DEFAULT_NAMES);
        if (!served.path("nameValidation").asString(DEFAULT_NAMES).equals(names)) {
            add(Effect.BREAKING, "the nameValidation changes to " + names);
        }
        // The server fills in the other names.
        others(served.path("names"), wanted.path("names"), Set.of("kind", "plural", "singular", "listKind"));
        others(served, wanted, OF_KIND);
    }

    /** Whether a webhook converts between the versions. If not, the server only changes {@code apiVersion}. */
    static boolean converts(JsonNode spec) {
        return !spec.at("/conversion/strategy").asString("None").equals("None");
    }

    private void conversion(JsonNode served, JsonNode wanted) {
        if (converts(wanted)) {
            if (!Documents.says(served.path("conversion"), wanted.path("conversion"))) {
                add(Effect.HARMLESS, "the conversion webhook " + (converts(served) ? "changes" : "is added"));
            }
        } else if (converts(served)) {
            long remaining = served.path("versions")
                    .valueStream()
                    .filter(old -> !version(wanted, nameOf(old)).isMissingNode())
                    .count();
            add(remaining > 1 ? Effect.BREAKING : Effect.HARMLESS, "the conversion webhook is removed");
        }
    }

    private void versions(JsonNode served, JsonNode wanted, Authorship authorship) {
        for (JsonNode old : served.path("versions")) {
            JsonNode next = version(wanted, nameOf(old));
            if (isServed(old) && next.isMissingNode()) {
                add(Effect.BREAKING_IF_USED, "the version " + nameOf(old) + SchemaChange.DROPPED);
            } else if (isServed(old) && !isServed(next)) {
                add(Effect.HARMLESS, "the version " + nameOf(old) + " is no longer served");
            } else if (next.isMissingNode() && converts(wanted) && !converts(served)) {
                add(Effect.BREAKING_IF_USED, "nothing converts the dropped version " + nameOf(old));
            }
        }
        JsonNode stored = storedVersion(served);
        for (JsonNode next : wanted.path("versions")) {
            JsonNode old = version(served, nameOf(next));
            boolean stores = next.equals(storedVersion(wanted));
            // Without conversion, a version that was dropped earlier has only a copy of the stored one's fields.
            if (isServed(old) || (!old.isMissingNode() && (converts(served) || !isServed(next)))) {
                int first = changes.size();
                shape(old, next, authorship);
                if (converts(served)) {
                    changes.subList(first, changes.size()).replaceAll(change -> change.in(nameOf(old)));
                }
            }
            if (isServed(next) && !isServed(old)) {
                add(Effect.HARMLESS, "the version " + nameOf(next) + " is added");
            }
            if (stores && !nameOf(next).equals(nameOf(stored))) {
                add(Effect.HARMLESS, "objects are stored as " + nameOf(next) + " from now on");
            }
            // What is stored now passes through this version from then on, as it is.
            if (!converts(wanted) && (stores || (isServed(next) && !isServed(old)))) {
                shape(stored, next, authorship);
            }
        }
    }

    private void shape(JsonNode old, JsonNode next, Authorship authorship) {
        for (String name : List.of("status", "scale")) {
            JsonNode before = old.path("subresources").path(name);
            if (!before.equals(next.path("subresources").path(name))) {
                boolean isNew = before.isMissingNode()
                        && (name.equals("scale")
                                || FieldComparison.field(openApi(old), name).isMissingNode());
                add(
                        isNew ? Effect.HARMLESS : Effect.BREAKING,
                        "the subresource " + name + (before.isMissingNode() ? " is added" : " is removed or changed"));
            }
        }
        others(old, next, OF_VERSION);
        changes.addAll(FieldComparison.between(openApi(old), openApi(next), authorship));
    }

    private void others(JsonNode old, JsonNode next, Set<String> handled) {
        for (String key : FieldComparison.keys(old, next)) {
            if (!handled.contains(key) && FieldComparison.differs(old.path(key), next.path(key))) {
                boolean harmless = FOR_DISPLAY.contains(key)
                        || (key.equals("selectableFields")
                                && FieldComparison.values(next.path(key))
                                        .containsAll(FieldComparison.values(old.path(key))));
                add(harmless ? Effect.HARMLESS : Effect.BREAKING, "the setting " + key + " changes");
            }
        }
    }

    private void add(Effect effect, String text) {
        changes.add(new SchemaChange(List.of(), text, effect, object -> true));
    }
}
