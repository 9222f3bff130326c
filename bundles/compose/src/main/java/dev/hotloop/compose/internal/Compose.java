package dev.hotloop.compose.internal;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.compose.internal.recipes.MarketRequesterRecipe;
import dev.hotloop.compose.internal.roots.ComposeSettings;
import dev.hotloop.compose.internal.roots.ComposeState;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.runtime.Manager;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bundle's one component. It feeds its own recipes, and those that other bundles publish, to {@link Recipes}. */
@Component(configurationPid = "hotloop.compose")
@Designate(ocd = ComposeConfig.class)
public final class Compose {
    private static final Logger LOG = LoggerFactory.getLogger(Compose.class);

    private final Recipes recipes;

    @Activate
    public Compose(@Reference Manager manager, ComposeConfig config) {
        recipes = new Recipes(manager::register, shared(config));
        // Not published as services: during a deploy, the new version would pick up those of the old.
        recipes.add(new MarketBidderRecipe());
        recipes.add(new MarketRequesterRecipe());
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addRecipe(Recipe<?> recipe) {
        recipes.add(recipe);
    }

    void removeRecipe(Recipe<?> recipe) {
        recipes.remove(recipe);
    }

    @Modified
    void configure(ComposeConfig config) {
        recipes.configure(shared(config));
    }

    @Deactivate
    void close() {
        recipes.close();
    }

    private static ComposeState shared(ComposeConfig config) {
        Set<String> exempt = new HashSet<>();
        for (String entry : Objects.requireNonNullElse(config.exemptKeys(), new String[0])) {
            if (entry.trim().matches("(\\*|[A-Z]\\w*)\\.\\w+")) {
                exempt.add(entry.trim());
            } else if (!entry.isBlank()) {
                LOG.warn("hotloop.compose: '{}' in exemptKeys is ignored. Write Kind.key, as in Pds.serve.", entry);
            }
        }
        Duration resync = Duration.ofSeconds(config.resyncSeconds());
        return new ComposeState(
                new ComposeSettings(config.stateRoot(), config.workers(), resync, exempt), Clock.systemUTC());
    }
}
