package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.MarketIdentity;
import java.util.function.BiFunction;

record RecipeContext(
        String workspace, BiFunction<ComponentType, String, String> stateDirs, MarketIdentity.Status identity)
        implements Recipe.Context {

    @Override
    public String stateDir(ComponentType type, String name) {
        return stateDirs.apply(type, name);
    }
}
