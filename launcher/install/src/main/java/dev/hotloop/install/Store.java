package dev.hotloop.install;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one workspace, for the few kinds that {@code install} and {@code bind} write.
 *
 * @param report gets a line for each object that is made or changed
 */
record Store(ControlPlane plane, String workspace, Consumer<String> report) {

    /** The live object that has the type and name of the given one. */
    Optional<ObjectNode> find(JsonNode like) {
        Reply reply = plane.request(workspace, "GET", path(like), null);
        return reply.status() == 404
                ? Optional.empty()
                : Optional.of((ObjectNode) reply.orFail("read " + describe(like)));
    }

    List<JsonNode> list(String apiVersion, String kind) {
        Reply reply = plane.request(workspace, "GET", collection(Documents.named(apiVersion, kind, "")), null);
        if (reply.status() == 403 || reply.status() == 404) {
            throw new InstallException("the workspace " + workspace + " does not exist, or is closed to you ("
                    + reply.message() + "); create it, or correct the path");
        }
        return reply.orFail("list the " + kind + "s of " + workspace)
                .path("items")
                .valueStream()
                .toList();
    }

    /**
     * Creates the object or, if it exists, stores what {@code update} makes of it. Sends nothing if that is no change,
     * and starts over if someone else wrote meanwhile.
     */
    void put(ObjectNode wanted, UnaryOperator<ObjectNode> update) {
        Patience.SHORT
                .until(() -> putOnce(wanted, update), reply -> reply.status() != 409 && reply.status() != 403)
                .orFail("write " + describe(wanted));
    }

    String describe(JsonNode object) {
        return Documents.title(object) + (plane.isKcp() ? " in " + workspace : "");
    }

    private Reply putOnce(ObjectNode wanted, UnaryOperator<ObjectNode> update) {
        Optional<ObjectNode> live = find(wanted);
        if (live.isEmpty()) {
            return reported("created", wanted, plane.request(workspace, "POST", collection(wanted), wanted));
        }
        ObjectNode updated = update.apply(live.get().deepCopy());
        return updated.equals(live.get())
                ? new Reply(200, updated)
                : reported("updated", wanted, plane.request(workspace, "PUT", path(wanted), updated));
    }

    private Reply reported(String verb, JsonNode object, Reply reply) {
        if (reply.ok()) {
            report.accept(verb + " " + describe(object));
        }
        return reply;
    }

    static String path(JsonNode object) {
        return collection(object) + "/" + Documents.name(object);
    }

    private static String collection(JsonNode object) {
        String apiVersion = object.path("apiVersion").asString();
        String namespace = object.at("/metadata/namespace").asString("");
        return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
                + "/" + object.path("kind").asString().toLowerCase(Locale.ROOT) + "s";
    }
}
