package dev.hotloop.compose.internal.roots;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.MarketIdentity;

/**
 * What a recipe is told.
 *
 * @param stateRoot without a slash at its end
 */
record Surroundings(String workspace, String stateRoot, MarketIdentity.Status identity) implements Recipe.Context {
    @Override
    public String stateDir(ComponentType type, String name) {
        return stateRoot + "/components/" + type.kindName() + "-" + name;
    }
}
