package dev.hotloop.compose.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.compose.internal.recipes.MarketRequesterRecipe;
import dev.hotloop.compose.internal.roots.ComposeSettings;
import dev.hotloop.compose.internal.roots.ComposeState;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecipesTest {
    private final List<String> calls = new ArrayList<>();
    private final Recipes recipes = new Recipes(
            controller -> {
                ControllerSpec<?> plan = ControllerSpec.of(controller.define());
                calls.add("start " + plan.name() + " " + plan.workers());
                return () -> calls.add("stop " + plan.name());
            },
            workers(1));

    @Test
    void aSecondRecipeForAKindTakesOverOnlyWhenTheFirstHasStopped() {
        Recipe<?> first = new MarketBidderRecipe();
        Recipe<?> passing = new MarketBidderRecipe();
        recipes.add(first);
        recipes.add(passing);
        recipes.add(new MarketBidderRecipe());
        recipes.remove(passing);
        assertThat(calls).containsExactly("start marketbidder 1");

        recipes.remove(first);
        recipes.close();

        assertThat(calls)
                .containsExactly(
                        "start marketbidder 1", "stop marketbidder", "start marketbidder 1", "stop marketbidder");
    }

    @Test
    void onlyChangedSettingsRestartTheControllers() {
        recipes.add(new MarketRequesterRecipe());
        recipes.configure(workers(1));
        recipes.configure(workers(4));

        assertThat(calls).containsExactly("start marketrequester 1", "stop marketrequester", "start marketrequester 4");
    }

    @Test
    void aRecipeForWhatIsNoKindDoesNotDisturbTheOthers() {
        recipes.add(new Recipe<RootResource>() {
            @Override
            public Class<RootResource> kind() {
                return RootResource.class;
            }

            @Override
            public List<Desired> components(RootResource root, Context context) {
                return List.of();
            }
        });
        recipes.add(new MarketBidderRecipe());

        assertThat(calls).containsExactly("start marketbidder 1");
    }

    private static ComposeState workers(int workers) {
        return new ComposeState(new ComposeSettings("/state", workers, Duration.ZERO, Set.of()), Clock.systemUTC());
    }
}
