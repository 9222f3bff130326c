package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The controllers' writes to kcp's own kinds and to namespaces. Each returns once the catalog shows it. */
record Writer(Storage storage, Catalog catalog) {

    void createIfAbsent(String cluster, Resource resource, ObjectNode object) {
        if (catalog.mirror(resource).get(new Key(cluster, Meta.name(object))).isEmpty()) {
            write(Target.collection(cluster, resource), "POST", object);
        }
    }

    /** Changes a copy of the object's metadata or spec, and writes it if that made a difference. */
    JsonNode edit(Resource resource, JsonNode object, Consumer<ObjectNode> change) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        change.accept(copy);
        return copy.equals(object) ? object : write(Target.of(resource, object), "PUT", copy);
    }

    /** Likewise for its status, which is what the function is given. */
    JsonNode editStatus(Resource resource, JsonNode object, Consumer<ObjectNode> change) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        change.accept(copy.withObjectProperty("status"));
        return copy.equals(object) ? object : write(Target.of(resource, object).part("status"), "PUT", copy);
    }

    private JsonNode write(Target target, String method, ObjectNode object) {
        JsonNode written = storage.call(target, Request.of(method).withBody(Json.body(object)));
        catalog.await(target.resource(), written);
        return written;
    }

    static void hold(ObjectNode object, String finalizer) {
        ArrayNode finalizers = object.withArray("/metadata/finalizers");
        if (!Json.strings(finalizers).contains(finalizer)) {
            finalizers.add(finalizer);
        }
    }

    static void release(ObjectNode object, String finalizer) {
        object.withArray("/metadata/finalizers")
                .removeIf(held -> Json.text(held).equals(finalizer));
    }

    static void setPath(ObjectNode object, String path) {
        object.withObject("/metadata/annotations").put(Meta.PATH, path);
    }
}
