package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;

/**
 * One state of an object. It is kept as text, so that every delivery reads a copy of its own.
 *
 * @param version equal for two snapshots only if they show the same state of the same object
 * @param generation equal for two snapshots if no more than status and metadata changed between them
 */
record Snapshot(String uid, String version, String generation, String json) {
    static Snapshot of(Untyped object) {
        return new Snapshot(
                uidOf(object),
                versionOf(object),
                withUid(object, "generation"),
                object.json().toString());
    }

    static String uidOf(Untyped object) {
        return object.json().path("metadata").path("uid").asString();
    }

    static String versionOf(Untyped object) {
        return withUid(object, "resourceVersion");
    }

    Resource read(MarketKind kind) {
        return kind.kind().decode(Json.parse(json));
    }

    private static String withUid(Untyped object, String field) {
        return uidOf(object) + "@" + object.json().path("metadata").path(field).asString("");
    }
}
