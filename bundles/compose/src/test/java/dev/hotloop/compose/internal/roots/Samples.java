package dev.hotloop.compose.internal.roots;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.RootResource;
import dev.hotloop.runtime.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Roots and plans for the tests. JSON is written with single quotes. */
final class Samples {
    static final String NETWORK =
            "{'plcDirectoryUrl':'https://plc.example','ingressProxyHost':'ingress.example','qrOrigin':'https://qr.example'}";

    private Samples() {}

    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    /** A local root in generation 3, with these top-level spec fields replaced. */
    static <R> R root(Class<R> kind, String specFields) {
        ObjectNode root = (ObjectNode) json("{'metadata':{'name':'corner-shop','uid':'u1','generation':3},"
                + "'spec':{'profile':'dev-local','identity':{'handle':'shop.example'},'network':" + NETWORK + "}}");
        root.withObjectProperty("spec").setAll((ObjectNode) json("{" + specFields + "}"));
        return Json.read(root, kind);
    }

    static MarketBidder bidder(String specFields) {
        return root(MarketBidder.class, specFields);
    }

    static <R extends RootResource> Plan plan(Recipe<R> recipe, R root, MarketIdentity.Status identity) {
        return Plan.of(
                recipe,
                root,
                name -> new RecipeContext(
                        "root:shop",
                        (type, component) -> "/state/components/" + type.kindName() + "-" + component,
                        identity));
    }

    static Plan plan(MarketBidder root) {
        return plan(new MarketBidderRecipe(), root, MarketIdentity.Status.EMPTY);
    }

    static JsonNode spec(Plan plan, String key) {
        return ((Plan.Valid) plan)
                .components().stream()
                        .filter(each -> each.key().equals(key))
                        .map(Desired::spec)
                        .findFirst()
                        .orElseThrow();
    }
}
