package dev.hotloop.runtime.internal.topology;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Has a kind listed again when its schema changes at one endpoint, because the server prunes and defaults objects as it
 * reads them, and sends no event for that. Thread-safe.
 *
 * <p>kcp moves bindings to a new schema one by one, and serves a list of all workspaces by the schema of any one of
 * them. So a list is due when the set of schemas in use changes, and not for each binding.
 */
final class SchemaTracker {
    /** The server's request handlers can hear of a change later than this host, so it lists once more after this. */
    private static final Duration SERVER_LAG = Duration.ofSeconds(5);

    private final TopologyContext context;
    private final Consumer<String> listAgain;
    /** For each kind, how many bindings use each schema. */
    private final Map<String, Map<String, Integer>> users = new HashMap<>();
    /** For each kind, the schemas that were in use when it last had a binding. */
    private final Map<String, Set<String>> known = new HashMap<>();

    private final Map<String, Future<?>> repeats = new HashMap<>();

    /** @param listAgain takes the kind's plural and group */
    SchemaTracker(TopologyContext context, Consumer<String> listAgain) {
        this.context = context;
        this.listAgain = listAgain;
    }

    /** A binding that comes or goes is {@link Binding#EMPTY} on the other side. */
    synchronized void bindingChanged(Binding before, Binding after) {
        if (before.schemas().equals(after.schemas())) {
            return;
        }
        if (!before.schemas().isEmpty() && !after.schemas().isEmpty()) {
            context.schemaChanges().incrementAndGet();
        }
        before.schemas().forEach((kind, schema) -> count(kind, schema, -1));
        after.schemas().forEach((kind, schema) -> count(kind, schema, 1));
        users.forEach((kind, counts) -> {
            if (!counts.isEmpty()
                    && !counts.keySet().equals(known.get(kind))
                    && known.put(kind, Set.copyOf(counts.keySet())) != null) {
                changed(kind);
            }
        });
    }

    synchronized void changed(String kind) {
        announce(kind);
        Future<?> earlier = repeats.put(
                kind,
                context.background().schedule(() -> announce(kind), SERVER_LAG.toMillis(), TimeUnit.MILLISECONDS));
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    /** The kinds whose bindings do not all use one schema. */
    synchronized List<String> mixed() {
        return users.entrySet().stream()
                .filter(kind -> kind.getValue().size() > 1)
                .map(Map.Entry::getKey)
                .toList();
    }

    private void announce(String kind) {
        context.schemaChanges().incrementAndGet();
        listAgain.accept(kind);
    }

    private void count(String kind, String schema, int change) {
        users.computeIfAbsent(kind, absent -> new HashMap<>())
                .merge(schema, change, (count, more) -> count + more == 0 ? null : count + more);
    }
}
