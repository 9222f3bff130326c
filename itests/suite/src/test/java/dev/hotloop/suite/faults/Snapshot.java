package dev.hotloop.suite.faults;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the server holds, a line for each field, without what differs between any two runs: times, ids and counters. */
final class Snapshot {
    private static final Set<String> COUNTERS =
            Set.of("resourceVersion", "generation", "observedGeneration", "managedFields");

    private Snapshot() {}

    /** @param mask removes from a line what else may differ */
    static List<String> of(List<Workspace> workspaces, List<Kind<?>> kinds, UnaryOperator<String> mask) {
        List<String> lines = new ArrayList<>();
        for (Workspace workspace : workspaces) {
            for (Kind<?> kind : kinds) {
                for (Untyped object : workspace.list(kind.untyped())) {
                    flatten(workspace + " " + kind.name() + " " + object.name() + " ", object.json(), lines);
                }
            }
        }
        return lines.stream()
                .map(Snapshot::timeless)
                .map(mask)
                .filter(line -> !line.isEmpty())
                .sorted()
                .toList();
    }

    static String timeless(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|\\b1\\d{9}(\\d{3})?\\b", "TIME")
                .replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "UID");
    }

    private static void flatten(String path, JsonNode node, List<String> lines) {
        if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                if (!COUNTERS.contains(field.getKey())) {
                    flatten(path + "." + field.getKey(), field.getValue(), lines);
                }
            }
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                // Conditions are keyed by their type, and their order tells only which was set first.
                flatten(
                        path + "["
                                + (path.endsWith("conditions")
                                        ? node.get(i).path("type").asString()
                                        : i) + "]",
                        node.get(i),
                        lines);
            }
        } else {
            lines.add(path + "=" + node);
        }
    }
}
