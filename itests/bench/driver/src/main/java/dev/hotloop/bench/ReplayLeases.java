package dev.hotloop.bench;

import com.sun.net.httpserver.HttpExchange;
import dev.hotloop.runtime.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the Lease and the decisions without which a host does not start. It checks no resource version and its watches
 * stay silent, which is enough for one host at a time.
 */
final class ReplayLeases {
    private record Answer(int status, JsonNode body) {}

    private final Map<String, ObjectNode> objects = new HashMap<>();
    private long version;

    static boolean serves(String path) {
        return path.matches(".*/namespaces/default/(leases|configmaps)(/.*)?");
    }

    void answer(HttpExchange exchange, String path, boolean watch) throws IOException, InterruptedException {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        if (watch) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            Thread.sleep(Long.MAX_VALUE);
        }
        byte[] sent = exchange.getRequestBody().readAllBytes();
        Answer answer = answer(exchange.getRequestMethod(), path, sent);
        byte[] body = Json.bytes(answer.body);
        exchange.sendResponseHeaders(answer.status, body.length);
        exchange.getResponseBody().write(body);
    }

    private synchronized Answer answer(String method, String path, byte[] sent) {
        if (method.equals("POST") || method.equals("PUT")) {
            ObjectNode object = (ObjectNode) Json.parse(sent);
            ObjectNode metadata = object.withObjectProperty("metadata");
            String name = metadata.path("name").asString();
            metadata.put("uid", name).put("resourceVersion", String.valueOf(++version));
            objects.put(method.equals("POST") ? path + "/" + name : path, object);
            return new Answer(200, object);
        }
        if (path.endsWith("/leases") || path.endsWith("/configmaps")) {
            ObjectNode list = Json.object();
            list.putObject("metadata").put("resourceVersion", String.valueOf(version));
            objects.forEach((stored, object) -> {
                if (stored.startsWith(path)) {
                    list.withArrayProperty("items").add(object);
                }
            });
            return new Answer(200, list);
        }
        ObjectNode object = method.equals("DELETE") ? objects.remove(path) : objects.get(path);
        if (object != null) {
            return new Answer(200, object);
        }
        ObjectNode status = Json.object();
        status.putObject("details").put("name", path.substring(path.lastIndexOf('/') + 1));
        return new Answer(404, status);
    }
}
