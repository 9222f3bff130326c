package dev.hotloop.marketintents.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/**
 * One state of an object. It is kept as text, so that every delivery reads a copy of its own.
 *
 * @param version equal for two snapshots only if they show the same state of the same object
 * @param generation equal for two snapshots if no more than status and metadata changed between them
 */
record Snapshot(String uid, String version, String generation, String json) {
    /** JSON of up to this length is never trimmed. */
    private static final int SMALL = 2048;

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

    boolean createdAfter(Instant time) {
        String created = Json.parse(json).at("/metadata/creationTimestamp").asString("");
        return !created.isEmpty() && Instant.parse(created).isAfter(time);
    }

    /** Itself if it is small. Else only its metadata, or only its identity if that is still too much. */
    Snapshot trimmed() {
        if (json.length() <= SMALL) {
            return this;
        }
        ObjectNode object = ((ObjectNode) Json.parse(json)).retain("apiVersion", "kind", "metadata");
        if (object.toString().length() > SMALL) {
            object.withObjectProperty("metadata").retain("name", "namespace", "uid", "resourceVersion", "generation");
        }
        return new Snapshot(uid, version, generation, object.toString());
    }

    private static String withUid(Untyped object, String field) {
        return uidOf(object) + "@" + object.json().path("metadata").path(field).asString("");
    }
}
