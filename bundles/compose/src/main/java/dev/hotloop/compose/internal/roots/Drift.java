package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.children.ClientComposer;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.Times;
import dev.hotloop.runtime.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The condition that reports reverted edits. Its field {@code reverts} stores the latest revert of each child, so that
 * this outlives a swap or restart.
 */
final class Drift {
    /** As long as a server keeps Events by default. */
    static final Duration REMEMBERED = Duration.ofHours(1);

    private static final String TYPE = "ComponentDrift";
    private static final String REVERTS = "reverts";

    private Drift() {}

    /**
     * The condition after a pass.
     *
     * @param reverted the fields that this pass reverted, by child
     * @param stillWanted whether a child is still part of the root
     */
    static Condition next(
            List<Condition> before, Map<String, List<String>> reverted, Predicate<String> stillWanted, Instant now) {
        SortedMap<String, JsonNode> reverts = new TreeMap<>();
        Conditions.find(before, TYPE)
                .map(condition -> condition.other().get(REVERTS))
                .ifPresent(stored -> stored.properties().forEach(each -> reverts.put(each.getKey(), each.getValue())));
        reverted.forEach((child, fields) -> reverts.put(
                child, Json.object().put("time", Times.seconds(now)).put("fields", String.join(", ", fields))));
        reverts.entrySet().removeIf(each -> !stillWanted.test(each.getKey()) || !recent(each.getValue(), now));
        if (reverts.isEmpty()) {
            return Condition.of(TYPE, false, "NoDrift", "");
        }
        String message = reverts.entrySet().stream()
                .map(each -> each.getKey() + ": reverted " + text(each.getValue(), "fields") + " at "
                        + text(each.getValue(), "time"))
                .collect(Collectors.joining("; "));
        return Condition.of(TYPE, true, ClientComposer.REVERTED, message)
                .withOther(Map.of(REVERTS, Json.tree(reverts)));
    }

    private static boolean recent(JsonNode revert, Instant now) {
        return Times.parse(text(revert, "time"))
                .filter(time -> now.isBefore(time.plus(REMEMBERED)))
                .isPresent();
    }

    private static String text(JsonNode revert, String field) {
        return revert.path(field).stringValue("");
    }
}
