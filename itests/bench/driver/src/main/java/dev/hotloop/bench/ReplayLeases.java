package dev.hotloop.bench;

import com.sun.net.httpserver.HttpExchange;
import dev.hotloop.runtime.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the Leases and the decisions by which hosts agree. It has conflicts and watches, and ignores selectors. */
final class ReplayLeases {
    private record Answer(int status, JsonNode body) {}

    private record Event(String path, String type, JsonNode object) {}

    private final Map<String, ObjectNode> objects = new HashMap<>();
    /** The first event makes resource version 2, since 0 has a meaning of its own. */
    private final List<Event> events = new ArrayList<>(List.of(new Event("", "", Json.object())));

    static boolean serves(String path) {
        return path.matches(".*/namespaces/default/(leases|configmaps)(/.*)?");
    }

    void answer(HttpExchange exchange, String path, Map<String, String> query)
            throws IOException, InterruptedException {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        if (query.containsKey("watch")) {
            exchange.sendResponseHeaders(200, 0);
            watch(exchange.getResponseBody(), path, Integer.parseInt(query.getOrDefault("resourceVersion", "0")));
            return;
        }
        byte[] sent = exchange.getRequestBody().readAllBytes();
        Answer answer = answer(exchange.getRequestMethod(), path, sent);
        byte[] body = Json.bytes(answer.body);
        exchange.sendResponseHeaders(answer.status, body.length);
        exchange.getResponseBody().write(body);
    }

    private void watch(OutputStream out, String path, int from) throws IOException, InterruptedException {
        for (int version = from; ; version++) {
            out.flush();
            Event event = awaitEventAfter(version);
            if (event.path.startsWith(path)) {
                out.write(Json.bytes(Json.object().put("type", event.type).set("object", event.object)));
                out.write('\n');
            }
        }
    }

    private synchronized Event awaitEventAfter(int version) throws InterruptedException {
        while (events.size() <= version) {
            wait();
        }
        return events.get(version);
    }

    private synchronized Answer answer(String method, String path, byte[] sent) {
        if (method.equals("POST")) {
            ObjectNode object = (ObjectNode) Json.parse(sent);
            String named = path + "/" + object.at("/metadata/name").asString();
            object.withObjectProperty("metadata").put("uid", "uid-" + events.size());
            return objects.containsKey(named) ? refusal(409, "AlreadyExists", named) : store("ADDED", named, object);
        }
        if (path.endsWith("/leases") || path.endsWith("/configmaps")) {
            ObjectNode list = Json.object();
            list.putObject("metadata").put("resourceVersion", String.valueOf(events.size()));
            objects.forEach((stored, object) -> {
                if (stored.startsWith(path)) {
                    list.withArrayProperty("items").add(object);
                }
            });
            return new Answer(200, list);
        }
        ObjectNode stored = objects.get(path);
        if (stored == null) {
            return refusal(404, "NotFound", path);
        }
        if (method.equals("PUT")) {
            ObjectNode object = (ObjectNode) Json.parse(sent);
            object.withObjectProperty("metadata").set("uid", stored.at("/metadata/uid"));
            JsonNode read = object.at("/metadata/resourceVersion");
            return read.isMissingNode() || read.equals(stored.at("/metadata/resourceVersion"))
                    ? store("MODIFIED", path, object)
                    : refusal(409, "Conflict", path);
        }
        return method.equals("DELETE") ? store("DELETED", path, stored.deepCopy()) : new Answer(200, stored);
    }

    private synchronized Answer store(String type, String path, ObjectNode object) {
        events.add(new Event(path, type, object));
        object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(events.size()));
        objects.compute(path, (same, old) -> type.equals("DELETED") ? null : object);
        notifyAll();
        return new Answer(200, object);
    }

    private static Answer refusal(int status, String reason, String path) {
        ObjectNode body = Json.object().put("reason", reason);
        body.putObject("details").put("name", path.substring(path.lastIndexOf('/') + 1));
        return new Answer(status, body);
    }
}
