package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.routing.Disabled;
import dev.hotloop.runtime.internal.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The decisions in the ConfigMap, and the copy of the disabled set in the home. What was changed in the copy alone is
 * merged into the ConfigMap at the next contact. Callers take turns.
 */
final class SharedDecisions {
    private static final Logger LOG = LoggerFactory.getLogger(SharedDecisions.class);

    private final CoordinationStore store;
    private final DisabledFile file;
    private volatile DisabledFile.@Nullable Content copy;

    SharedDecisions(CoordinationStore store, DisabledFile file) {
        this.store = store;
        this.file = file;
    }

    /** @throws IllegalStateException if the home's file cannot be used */
    Disabled disabled() {
        return copy().disabled();
    }

    /** Whether the home has changes that the ConfigMap lacks. Thread-safe. */
    boolean pending() {
        DisabledFile.Content now = copy;
        return now != null && !now.disabled().equals(now.shared());
    }

    /** Changes only the home's copy. */
    void changeLocally(UnaryOperator<Disabled> change) {
        DisabledFile.Content next = new DisabledFile.Content(change.apply(disabled()), copy().shared());
        file.write(next);
        copy = next;
    }

    /** Stores the home's changes and then this one in the ConfigMap, and copies the result to the home. */
    Decisions update(UnaryOperator<Decisions> change) {
        DisabledFile.Content before = copy();
        Decisions after = store.updateDecisions(
                Decisions.NONE.with(before.disabled()),
                stored -> change.apply(stored.with(merge(before, stored.disabled()))));
        DisabledFile.Content next = new DisabledFile.Content(after.disabled(), after.disabled());
        copy = next;
        if (!next.equals(before)) {
            try {
                file.write(next);
            } catch (IllegalStateException e) {
                LOG.warn(
                        "The disabled set is stored for all hosts, but not in this one's home: {}",
                        Failures.describe(e));
            }
        }
        return after;
    }

    private DisabledFile.Content copy() {
        DisabledFile.Content known = copy;
        if (known == null) {
            known = file.read();
            copy = known;
        }
        return known;
    }

    static Disabled merge(DisabledFile.Content home, Disabled stored) {
        return new Disabled(
                merge(home.shared().bundles(), home.disabled().bundles(), stored.bundles()),
                merge(home.shared().controllers(), home.disabled().controllers(), stored.controllers()));
    }

    /** Makes in {@code stored} the changes that lead from {@code base} to {@code mine}. */
    private static Map<String, Workspaces> merge(
            Map<String, Workspaces> base, Map<String, Workspaces> mine, Map<String, Workspaces> stored) {
        Map<String, Workspaces> merged = new TreeMap<>(mine);
        merged.putAll(stored);
        merged.replaceAll((name, ignored) -> {
            List<String> was = base.getOrDefault(name, Workspaces.NONE).patterns();
            List<String> is = mine.getOrDefault(name, Workspaces.NONE).patterns();
            List<String> patterns =
                    new ArrayList<>(stored.getOrDefault(name, Workspaces.NONE).patterns());
            patterns.removeIf(pattern -> was.contains(pattern) && !is.contains(pattern));
            is.stream().filter(pattern -> !was.contains(pattern)).forEach(patterns::add);
            return new Workspaces(patterns);
        });
        merged.values().removeIf(Workspaces.NONE::equals);
        return merged;
    }
}
