package dev.hotloop.install;

import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes one object back with no value changed, which makes the server store it in the stored version. Its
 * {@code managedFields} are restated in that version too, so that the write needs no conversion: a server that fails to
 * convert for an entry drops all entries, and reports success. Thread-safe.
 */
final class Rewriter {
    private static final int ATTEMPTS = 20;
    private static final String MANAGER = "?fieldManager=hotloop-migrate";

    private final ServedKind kind;
    private final String apiVersion;
    private final FieldOwners owners;

    Rewriter(ServedKind kind) {
        JsonNode version = SchemaComparison.servedVersions(kind.spec()).get(0);
        this.kind = kind;
        this.apiVersion = SchemaComparison.apiVersion(kind.spec(), version);
        this.owners = new FieldOwners(kind.spec(), version);
    }

    /** Whether nothing in the object, as it was read, refers to another version. */
    boolean isSettled(JsonNode object) {
        return Set.of(apiVersion).containsAll(FieldOwners.versionsOf(object))
                && ConversionWebhook.failureOf(object).isEmpty();
    }

    /** Such as {@code shop/disk in 2x8k1f}, where the last is a logical cluster. */
    String nameOf(JsonNode object) {
        String namespace = object.at("/metadata/namespace").asString("");
        return (namespace.isEmpty() ? "" : namespace + "/")
                + Documents.name(object)
                + (kind.isOnKcp() ? " in " + clusterOf(object) : "");
    }

    /** @return why it failed, if it did */
    Optional<String> rewrite(String endpoint, ObjectNode listed) {
        String namespace = listed.at("/metadata/namespace").asString("");
        String url = kind.tenants().url(endpoint, clusterOf(listed)) + "/apis/" + apiVersion
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + kind.plural() + "/"
                + Documents.name(listed);
        ControlPlane plane = kind.provider().plane();
        Reply reply =
                listed.path("apiVersion").asString("").equals(apiVersion) ? new Reply(200, listed) : plane.get(url);
        for (int attempt = 1; reply.ok(); attempt++) {
            ObjectNode object = (ObjectNode) reply.body();
            Optional<String> failure = ConversionWebhook.failureOf(object);
            if (failure.isPresent()) {
                return failure.map(reason -> "the converter fails on it: " + reason);
            }
            // Someone else's write has stored it anew. If it changes at every attempt, its managedFields are left as
            // they
            // are until a version is removed.
            if (!resourceVersion(object).equals(resourceVersion(listed))
                    && (isSettled(object) || attempt == ATTEMPTS)) {
                return Optional.empty();
            }
            reply = write(url, object);
            if (reply.ok()) {
                return Optional.empty();
            }
            if (attempt < ATTEMPTS && (reply.status() == 409 || reply.status() == 429)) {
                Polling.sleep(reply.status() == 429 ? 1000 : 5L * attempt);
                reply = plane.get(url);
            }
        }
        return Optional.of(reply.message() + " (HTTP " + reply.status() + ")");
    }

    private Reply write(String url, ObjectNode object) {
        ControlPlane plane = kind.provider().plane();
        ObjectNode patch = Documents.JSON.createObjectNode();
        ObjectNode metadata = patch.putObject("metadata").put("resourceVersion", resourceVersion(object));
        if (!isSettled(object)) {
            try {
                metadata.set(
                        "managedFields",
                        owners.restated(
                                object,
                                (changed, status) -> plane.send(
                                        "PUT", url + (status ? "/status" : "") + MANAGER + "&dryRun=All", changed)));
            } catch (FieldOwners.NoAnswer e) {
                return e.reply();
            }
        }
        return plane.send("PATCH", url + MANAGER, patch);
    }

    private static String resourceVersion(JsonNode object) {
        return object.at("/metadata/resourceVersion").asString("");
    }

    private static String clusterOf(JsonNode object) {
        return object.at("/metadata/annotations").path("kcp.io/cluster").asString("");
    }
}
