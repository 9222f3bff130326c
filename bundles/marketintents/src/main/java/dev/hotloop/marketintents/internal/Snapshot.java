package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;

/**
 * One state of an object. It is kept as text, so that every delivery reads a copy of its own.
 *
 * @param version equal for two snapshots only if they show the same state of the same object
 */
record Snapshot(String uid, String version, String json) {
    static Snapshot of(Untyped object) {
        return new Snapshot(uidOf(object), versionOf(object), object.json().toString());
    }

    static String uidOf(Untyped object) {
        return object.json().path("metadata").path("uid").asString();
    }

    static String versionOf(Untyped object) {
        return uidOf(object) + "@"
                + object.json().path("metadata").path("resourceVersion").asString();
    }

    Resource read(MarketKind kind) {
        return kind.kind().decode(Json.parse(json));
    }
}
