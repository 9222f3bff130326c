package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.View;
import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Feed;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.Iterator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A watch with {@code sendInitialEvents}, made of a list and a watch because the real server's etcd is too old. */
final class InitialEvents {
    private InitialEvents() {}

    static Answer watch(Storage storage, Target target, Request request, View view) {
        Request plain = request.withParameter("sendInitialEvents", "").withParameter("resourceVersionMatch", "");
        Reply listed = storage.send(
                target,
                plain.withParameter("watch", "")
                        .withParameter("resourceVersion", "")
                        .withHeader("accept", ""),
                view);
        if (!listed.ok()) {
            return listed;
        }
        JsonNode list = Json.parse(listed.body());
        String version = Json.text(list, "metadata", "resourceVersion");
        ObjectNode bookmark = Json.object();
        bookmark.putObject("metadata")
                .put("resourceVersion", version)
                .putObject("annotations")
                .put("k8s.io/initial-events-end", "true");
        Iterator<String> initial = Stream.concat(
                        list.path("items").valueStream().map(item -> event("ADDED", (ObjectNode) item, target, list)),
                        Stream.of(event("BOOKMARK", bookmark, target, list)))
                .iterator();
        Answer answer = storage.watch(target, plain.withParameter("resourceVersion", version), view);
        return answer instanceof Feed changes
                ? new Feed(() -> initial.hasNext() ? initial.next() : changes.next(), changes::close)
                : answer;
    }

    private static String event(String type, ObjectNode object, Target target, JsonNode list) {
        object.put("apiVersion", Json.text(list, "apiVersion"))
                .put("kind", target.resource().kind());
        return Json.object().put("type", type).set("object", object).toString();
    }
}
