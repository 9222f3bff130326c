package dev.hotloop.compose.internal;

import dev.hotloop.compose.internal.roots.ComposeState;
import dev.hotloop.compose.internal.roots.RootController;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one controller running for each root kind that has a recipe. Of several recipes for a kind the earliest serves,
 * and the next takes over when it leaves; the runtime keeps the queue in between. Thread-safe.
 */
final class Recipes {
    private static final Logger LOG = LoggerFactory.getLogger(Recipes.class);

    private final Function<Controller<?>, Registration> runtime;
    private final List<Known> known = new ArrayList<>();
    private final Map<String, Running> running = new HashMap<>();
    private ComposeState shared;

    private record Known(String name, Recipe<?> recipe) {}

    private record Running(Recipe<?> recipe, Registration registration) {}

    Recipes(Function<Controller<?>, Registration> runtime, ComposeState shared) {
        this.runtime = runtime;
        this.shared = shared;
    }

    synchronized void add(Recipe<?> recipe) {
        String name;
        try {
            name = RootController.nameFor(recipe);
        } catch (RuntimeException e) {
            refuse(recipe, e);
            return;
        }
        if (running.containsKey(name)) {
            LOG.warn(
                    "The recipe {} stands by, because {} has one already. Stop that one's bundle to replace it.",
                    recipe.getClass().getName(),
                    name);
        }
        known.add(new Known(name, recipe));
        startMissing();
    }

    /** Returns once no pass uses the recipe any more. */
    synchronized void remove(Recipe<?> recipe) {
        known.removeIf(each -> each.recipe().equals(recipe));
        running.values().removeIf(each -> {
            boolean leaves = each.recipe().equals(recipe);
            if (leaves) {
                each.registration().close();
            }
            return leaves;
        });
        startMissing();
    }

    /** Registers the controllers again, which also brings every root in line with the new settings. */
    synchronized void configure(ComposeState changed) {
        if (!changed.settings().equals(shared.settings())) {
            stopAll();
            shared = changed;
            startMissing();
        }
    }

    synchronized void close() {
        known.clear();
        stopAll();
    }

    private void startMissing() {
        for (Known candidate : List.copyOf(known)) {
            if (!running.containsKey(candidate.name())) {
                try {
                    Registration registration = runtime.apply(new RootController<>(candidate.recipe(), shared));
                    running.put(candidate.name(), new Running(candidate.recipe(), registration));
                } catch (RuntimeException e) {
                    known.remove(candidate);
                    refuse(candidate.recipe(), e);
                }
            }
        }
    }

    private void stopAll() {
        running.values().forEach(each -> each.registration().close());
        running.clear();
    }

    private static void refuse(Recipe<?> recipe, RuntimeException cause) {
        LOG.error("The recipe {} is not used. {}", recipe.getClass().getName(), cause.getMessage());
    }
}
