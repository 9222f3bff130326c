package dev.hotloop.compose.internal.roots;

import static dev.hotloop.compose.internal.roots.Samples.json;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.compose.internal.recipes.MarketRequesterRecipe;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** One root in a {@link FakeWorkspace}, and the passes over it. */
final class Tenant<R extends RootResource> {
    final FakeWorkspace workspace;
    final Routes routes;
    /** The roots that passes have queued. */
    final List<Request> woken = new ArrayList<>();

    ComposeState shared;
    private final Recipe<R> recipe;

    private Tenant(Recipe<R> recipe, ComposeState shared, String cluster, String specFields) {
        this.recipe = recipe;
        this.shared = shared;
        this.workspace = new FakeWorkspace(cluster);
        this.routes = new Routes(recipe.kind().getSimpleName());
        spec(specFields);
    }

    /** What a newly started compose has. */
    static ComposeState compose(String stateRoot) {
        return new ComposeState(new ComposeSettings(stateRoot, 1, Duration.ofMinutes(10), Set.of()), Clock.systemUTC());
    }

    static Tenant<?> bidder(ComposeState shared, String cluster, String specFields) {
        return new Tenant<>(new MarketBidderRecipe(), shared, cluster, specFields);
    }

    static Tenant<?> bidder(String specFields) {
        return bidder(compose("/state"), "c1", specFields);
    }

    static Tenant<?> requester(String specFields) {
        return new Tenant<>(new MarketRequesterRecipe(), compose("/state"), "c1", specFields);
    }

    void spec(String fields) {
        workspace.put(Samples.root(recipe.kind(), fields));
    }

    String rootKey() {
        return recipe.kind().getSimpleName() + "/corner-shop";
    }

    Request request() {
        return workspace.request("corner-shop");
    }

    String manager() {
        return FieldManagers.of(recipe.kind().getSimpleName());
    }

    R root() {
        return Json.read(workspace.get(rootKey()).json(), recipe.kind());
    }

    RootStatus status() {
        return root().statusOrEmpty();
    }

    Optional<Condition> condition(String type) {
        return Conditions.find(status().conditions(), type);
    }

    JsonNode specOf(String key) {
        return workspace.get(key).spec();
    }

    Result pass() {
        return newPass().converge();
    }

    Result tearDown() {
        return newPass().tearDown();
    }

    /** Makes the children, and reports each component ready and the identity in that state. */
    Tenant<R> settle(String identityStatus) {
        pass();
        for (Untyped child : workspace.all()) {
            if (ComponentType.named(child.kind().name()).isPresent()) {
                workspace.setStatus(FakeWorkspace.key(child), json("{'ready':true,'observedGeneration':1}"));
            } else if (child.kind().name().equals("MarketIdentity")) {
                workspace.setStatus(FakeWorkspace.key(child), json("{" + identityStatus + "}"));
            }
        }
        pass();
        return this;
    }

    Tenant<R> settle() {
        return settle("'phase':'Ready','did':'did:plc:x'");
    }

    private RootPass<R> newPass() {
        return new RootPass<>(
                recipe, shared, routes, () -> woken.add(request()), request(), root(), workspace.client(manager()));
    }
}
