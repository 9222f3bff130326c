package dev.hotloop.install;

import dev.hotloop.manifests.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps, in an annotation of an export or a role, which jar needs which of its claims or rules. The annotation is a JSON
 * object from a jar's symbolic name to a list of entries. Entries whose source is unknown stand under the empty name: those
 * of an administrator, of a jar that is no bundle, and of an installation that kept no record.
 *
 * @param jars those that are being installed
 */
record Ledger(List<Declaration> jars, Removal removal) {
    static final String ANNOTATION = "hotloop.dev/needed-by";
    private static final String UNKNOWN = "";

    /**
     * Brings the object's annotation up to date, and returns the entries that the object is to have.
     *
     * @param present the entries that it has
     * @param covers whether the first entry allows all that the second does
     */
    List<JsonNode> update(
            ObjectNode object,
            List<JsonNode> present,
            Function<Declaration, List<JsonNode>> needs,
            BiPredicate<JsonNode, JsonNode> covers) {
        Map<String, List<JsonNode>> byJar = new TreeMap<>();
        if (removal != Removal.UNDECLARED) {
            read(object, byJar);
            List<JsonNode> recorded = all(byJar);
            List<JsonNode> unknown = byJar.computeIfAbsent(UNKNOWN, name -> new ArrayList<>());
            unknown.removeIf(entry -> present.stream().noneMatch(live -> covers.test(live, entry)));
            present.stream().filter(entry -> !recorded.contains(entry)).forEach(unknown::add);
        }
        if (removal == Removal.DROPPED) {
            jars.stream()
                    .map(Declaration::jar)
                    .filter(jar -> !jar.equals(UNKNOWN))
                    .forEach(byJar::remove);
        }
        for (Declaration jar : jars) {
            byJar.computeIfAbsent(jar.jar(), name -> new ArrayList<>()).addAll(needs.apply(jar));
        }
        byJar.values().removeIf(List::isEmpty);
        byJar.replaceAll((jar, entries) -> entries.stream().distinct().toList());
        Documents.annotate(object, ANNOTATION, Documents.JSON.valueToTree(byJar));
        return all(byJar);
    }

    private static void read(JsonNode object, Map<String, List<JsonNode>> byJar) {
        try {
            Documents.JSON
                    .readTree(
                            object.at("/metadata/annotations").path(ANNOTATION).asString("{}"))
                    .forEachEntry((jar, entries) ->
                            byJar.put(jar, new ArrayList<>(entries.valueStream().toList())));
        } catch (JacksonException e) {
            throw new InstallException("the annotation " + ANNOTATION + " of " + Documents.title(object)
                    + " is not JSON; remove it, and install again");
        }
    }

    private static List<JsonNode> all(Map<String, List<JsonNode>> byJar) {
        return byJar.values().stream().flatMap(List::stream).distinct().toList();
    }
}
