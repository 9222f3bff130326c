package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Work on all of one logical cluster's objects of a resource. */
record ClusterContents(Storage storage, Catalog catalog) {
    private static final Request LIST_METADATA =
            Request.of("GET").withHeader("accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");

    /** Deletes them, and tells whether there were none left to wait for. */
    boolean purge(String cluster, Resource resource) {
        List<JsonNode> objects = list(cluster, resource);
        objects.stream()
                .filter(object -> !Meta.isDeleting(object))
                .forEach(object -> sendUnlessGone(Target.of(resource, object), Request.of("DELETE")));
        return objects.isEmpty();
    }

    void label(String cluster, Resource resource, String label, String value) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(label, value);
        Request request = Request.of("PATCH").withBody(Json.body("application/merge-patch+json", patch));
        list(cluster, resource).forEach(object -> sendUnlessGone(Target.of(resource, object), request));
    }

    List<String> namespaces(String cluster) {
        return catalog.mirror(Builtin.NAMESPACES).in(cluster).map(Meta::name).toList();
    }

    /** Asks namespace by namespace, since a list across them would read every workspace's objects. */
    private List<JsonNode> list(String cluster, Resource resource) {
        if (catalog.follows(resource)) {
            return catalog.mirror(resource).in(cluster).toList();
        }
        return (resource.namespaced() ? namespaces(cluster) : List.of(""))
                .stream()
                        .map(Target.collection(cluster, resource)::inNamespace)
                        .flatMap(target -> storage.call(target, LIST_METADATA)
                                .path("items")
                                .valueStream())
                        .toList();
    }

    private void sendUnlessGone(Target target, Request request) {
        Reply reply = storage.send(target, request);
        if (!reply.ok() && reply.status() != 404) {
            throw Refusal.of(reply);
        }
    }
}
