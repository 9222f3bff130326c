package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Meta;
import tools.jackson.databind.JsonNode;

/** A cluster-scoped object of a known resource: its logical cluster and its name. */
public record Key(String cluster, String name) {

    static Key of(JsonNode object) {
        return new Key(Meta.cluster(object), Meta.name(object));
    }
}
