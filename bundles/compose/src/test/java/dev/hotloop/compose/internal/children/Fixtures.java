package dev.hotloop.compose.internal.children;

import dev.hotloop.contracts.compose.Root;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import tools.jackson.databind.JsonNode;

final class Fixtures {
    static final Root SHOP = root("shop", "u1", "c1");

    private Fixtures() {}

    static Root root(String name, String uid, String cluster) {
        return new Root(
                "socialweb.computer/v1alpha1", "MarketBidder", name, uid, 1, "root:shop", cluster, false, false);
    }

    /** Reads JSON that is written with single quotes. */
    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    static Meta labelled(Root root) {
        return Meta.named("x").withLabels(root.labels());
    }

    static Meta childOf(Root root) {
        return labelled(root).withOwner(root.reference());
    }

    static Untyped object(Class<?> kind, Meta meta) {
        return Untyped.of(Kind.of(kind), meta);
    }
}
