package dev.hotloop.bench;

import dev.hotloop.runtime.Json;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Passes on each object of a list, and then the object of each event. Once closed, it ends at the next event. */
final class Watch implements AutoCloseable {
    private volatile boolean closed;

    /** Returns after the list. */
    Watch(Api api, String url, Consumer<JsonNode> heard) {
        JsonNode list = api.send("GET", url, null);
        list.path("items").forEach(heard);
        Thread thread = new Thread(() -> follow(api, url, version(list), heard), "watch");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
    }

    private void follow(Api api, String url, String from, Consumer<JsonNode> heard) {
        String position = from;
        while (!closed) {
            try (Stream<String> lines = api.lines(url + "?watch=true&resourceVersion=" + position)) {
                for (var events = lines.iterator(); events.hasNext() && !closed; ) {
                    JsonNode object = Json.parse(events.next()).path("object");
                    position = version(object);
                    heard.accept(object);
                }
            } catch (RuntimeException e) {
                if (!closed) {
                    throw e;
                }
            }
        }
    }

    private static String version(JsonNode object) {
        return object.requiredAt("/metadata/resourceVersion").asString();
    }
}
