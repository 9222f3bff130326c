package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.connection.Detached;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.View;
import dev.hotloop.sandbox.internal.http.Feed;
import dev.hotloop.sandbox.internal.http.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All objects of one cluster-scoped resource, in every logical cluster, kept current by a watch. Thread-safe. The
 * objects it gives out are shared and must not be changed.
 */
final class Mirror implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Mirror.class.getName());
    private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(500);

    private final Map<String, Map<String, JsonNode>> byCluster = new ConcurrentHashMap<>();
    private final List<Consumer<JsonNode>> listeners = new CopyOnWriteArrayList<>();
    private final Storage storage;
    private final Target target;
    private final Thread thread;
    private long version;

    /** Returns with all that exists now. */
    Mirror(Storage storage, Resource resource) {
        this.storage = storage;
        this.target = Target.collection(Target.EVERYWHERE, resource);
        this.thread = Detached.thread("sandbox-mirror-" + resource.id().plural(), this::follow);
        list();
        thread.start();
    }

    Optional<JsonNode> get(Key key) {
        return Optional.ofNullable(
                byCluster.getOrDefault(key.cluster(), Map.of()).get(key.name()));
    }

    Stream<JsonNode> in(String cluster) {
        return byCluster.getOrDefault(cluster, Map.of()).values().stream();
    }

    Stream<JsonNode> all() {
        return byCluster.values().stream().flatMap(objects -> objects.values().stream());
    }

    /** The listener hears of each object there is, then of each one added, changed or deleted. It must not block. */
    void listen(Consumer<JsonNode> listener) {
        listeners.add(listener);
        all().forEach(listener);
    }

    /** Waits until a write that gave this resource version can be read here. */
    synchronized void await(long written) {
        long deadline = System.nanoTime() + CATCH_UP_LIMIT.toNanos();
        try {
            while (version < written && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        try {
            while (true) {
                try {
                    watch();
                    Thread.sleep(RETRY.toMillis());
                    list();
                } catch (IOException | RuntimeException e) {
                    Thread.sleep(RETRY.toMillis());
                    LOG.log(
                            System.Logger.Level.DEBUG,
                            "the watch of " + target.resource().id() + " broke",
                            e);
                }
            }
        } catch (InterruptedException e) {
            // Closed.
        }
    }

    private void list() {
        JsonNode list = storage.call(target, Request.of("GET"));
        Set<Key> present = list.path("items").valueStream().map(Key::of).collect(Collectors.toSet());
        all().filter(object -> !present.contains(Key.of(object))).toList().forEach(this::remove);
        for (JsonNode item : list.path("items")) {
            // The items of a built-in resource's list come without their type.
            put(((ObjectNode) item)
                    .put("apiVersion", target.resource().apiVersion())
                    .put("kind", target.resource().kind()));
        }
        advance(Meta.version(list));
    }

    /** Returns when the server ends or refuses the watch. */
    private void watch() throws IOException {
        Request request = Request.of("GET")
                .withParameter("watch", "true")
                .withParameter("resourceVersion", Long.toString(version()));
        if (!(storage.watch(target, request, View.ALL) instanceof Feed feed)) {
            return;
        }
        try (feed) {
            for (String line = feed.next(); line != null; line = feed.next()) {
                JsonNode event = Json.parse(line);
                JsonNode object = event.path("object");
                switch (Json.text(event, "type")) {
                    case "ADDED", "MODIFIED" -> put(object);
                    case "DELETED" -> remove(object);
                    default -> {
                        return;
                    }
                }
                advance(Meta.version(object));
            }
        }
    }

    private void put(JsonNode object) {
        byCluster
                .computeIfAbsent(Meta.cluster(object), cluster -> new ConcurrentHashMap<>())
                .put(Meta.name(object), object);
        listeners.forEach(listener -> listener.accept(object));
    }

    private void remove(JsonNode object) {
        byCluster.computeIfPresent(Meta.cluster(object), (cluster, objects) -> {
            objects.remove(Meta.name(object));
            return objects.isEmpty() ? null : objects;
        });
        listeners.forEach(listener -> listener.accept(object));
    }

    private synchronized long version() {
        return version;
    }

    private synchronized void advance(long seen) {
        version = seen;
        notifyAll();
    }

    /** The thread ends once its connection is closed too. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
