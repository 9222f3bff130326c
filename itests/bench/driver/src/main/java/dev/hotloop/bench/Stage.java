package dev.hotloop.bench;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An export of its own on a real server, with bound workspaces full of Counters, and a watch on what becomes of them. */
final class Stage implements AutoCloseable {
    static final String COUNTERS = "/apis/bench.hotloop.dev/v1alpha1/counters";
    static final String NOTE = "n".repeat(420);
    static final int WRITERS = 8;

    final String provider;
    final List<String> workspaces;
    final int objects;
    private final Api api;
    private final String endpoint;
    private final AtomicLong values = new AtomicLong();
    private final Map<Long, CompletableFuture<Long>> answers = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> writesByTag = new ConcurrentHashMap<>();
    private volatile boolean closed;

    Stage(Api api, ControlPlane plane, Built built, String name, int workspaceCount, int each) {
        this.api = api;
        this.provider = "root:" + name;
        this.objects = workspaceCount * each;
        this.workspaces = IntStream.range(0, workspaceCount)
                .mapToObj(i -> provider + "-" + i)
                .toList();
        Installer installer = new Installer(plane, provider, change -> {});
        installer.install(Manifests.in(List.of(built.bundle())));
        Waiting.forEach(workspaces, 4, workspace -> {
            plane.createWorkspace(workspace);
            installer.bind(workspace);
        });
        Waiting.until(
                "the export's endpoint",
                Duration.ofMillis(200),
                () -> !endpoint().isEmpty());
        this.endpoint = endpoint();
        workspaces.forEach(workspace -> create(workspace, "counter", each));
        Thread watch = new Thread(this::watch, "watch");
        watch.setDaemon(true);
        watch.start();
    }

    void create(String workspace, String kind, int count) {
        Waiting.forEach(IntStream.range(0, count).boxed().toList(), WRITERS, i -> {
            ObjectNode counter = Json.object()
                    .put("apiVersion", "bench.hotloop.dev/v1alpha1")
                    .put("kind", "Counter");
            counter.putObject("metadata")
                    .put("name", kind + "-" + i)
                    .putObject("labels")
                    .put("kind", kind);
            counter.putObject("spec").put("value", 0).put("note", NOTE);
            api.send("POST", api.in(workspace) + COUNTERS, counter);
        });
    }

    void delete(String workspace, String kind) {
        String selected = api.in(workspace) + COUNTERS + "?labelSelector=kind%3D" + kind;
        List<JsonNode> items =
                api.send("GET", selected, null).path("items").valueStream().toList();
        Waiting.forEach(
                items, WRITERS, item -> api.send("DELETE", api.in(workspace) + COUNTERS + "/" + name(item), null));
    }

    /** Takes the workspaces in turn, since a contender that has just started may serve some sooner than others. */
    CompletableFuture<Double> change() {
        return change(workspaces.get((int) (values.get() % workspaces.size())));
    }

    /** Changes one object. Completes with the milliseconds until the watch has shown the answer. */
    CompletableFuture<Double> change(String workspace) {
        return change(workspace, "counter-0");
    }

    /** Changes that many objects, spread over the workspaces, and returns when all have their answer. */
    void changeMany(int count) {
        int width = workspaces.size();
        Waiting.forEach(
                IntStream.range(0, count).boxed().toList(),
                WRITERS,
                i -> change(workspaces.get(i % width), "counter-" + i / width).join());
    }

    private CompletableFuture<Double> change(String workspace, String name) {
        long value = values.incrementAndGet();
        CompletableFuture<Long> answer = new CompletableFuture<>();
        answers.put(value, answer);
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("value", value);
        long start = System.nanoTime();
        api.send("PATCH", api.in(workspace) + COUNTERS + "/" + name, patch);
        return answer.orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS).thenApply(end -> (end - start) / 1e6);
    }

    void awaitWritten(String tag, int count) {
        AtomicInteger writes = writesByTag.computeIfAbsent(tag, absent -> new AtomicInteger());
        Waiting.until(count + " writes by " + tag, Duration.ofMillis(10), () -> writes.get() >= count);
    }

    /** Reads every object from the server. */
    void checkAllWrittenBy(String tag) {
        long right = list().stream()
                .filter(counter -> counter.at("/status/by").asString("").equals(tag)
                        && counter.at("/status/seen").equals(counter.at("/spec/value")))
                .count();
        if (right != objects) {
            throw new IllegalStateException("Only " + right + " of " + objects + " objects are right after " + tag);
        }
    }

    /** Sends the writes that a controller would, with no controller. */
    void writeBare(String tag) {
        Waiting.forEach(list(), WRITERS, counter -> {
            ObjectNode whole = (ObjectNode) counter;
            whole.putObject("status").put("by", tag).set("seen", counter.at("/spec/value"));
            whole.withObjectProperty("metadata").remove("managedFields");
            String cluster = counter.at("/metadata/annotations/kcp.io~1cluster").asString();
            api.send("PUT", endpoint + "/clusters/" + cluster + COUNTERS + "/" + name(counter) + "/status", whole);
        });
    }

    @Override
    public void close() {
        closed = true;
    }

    private String endpoint() {
        String slices = api.in(provider) + "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices";
        return api.send("GET", slices, null)
                .at("/items/0/status/endpoints/0/url")
                .asString("");
    }

    private List<JsonNode> list() {
        List<JsonNode> all = new ArrayList<>();
        api.send("GET", endpoint + "/clusters/*" + COUNTERS, null).path("items").forEach(all::add);
        return all;
    }

    private void watch() {
        String all = endpoint + "/clusters/*" + COUNTERS;
        String position = api.send("GET", all + "?limit=1", null)
                .at("/metadata/resourceVersion")
                .asString();
        while (!closed) {
            try (Stream<String> lines = api.lines(all + "?watch=true&resourceVersion=" + position)) {
                for (var events = lines.iterator(); !closed && events.hasNext(); ) {
                    JsonNode counter = Json.parse(events.next()).path("object");
                    position = counter.at("/metadata/resourceVersion").asString();
                    heard(counter);
                }
            } catch (RuntimeException e) {
                if (!closed) {
                    throw e;
                }
            }
        }
    }

    private void heard(JsonNode counter) {
        long now = System.nanoTime();
        CompletableFuture<Long> answer =
                answers.remove(counter.at("/status/seen").asLong(0));
        if (answer != null) {
            answer.complete(now);
        }
        writesByTag
                .computeIfAbsent(counter.at("/status/by").asString(""), absent -> new AtomicInteger())
                .incrementAndGet();
    }

    private static String name(JsonNode object) {
        return object.at("/metadata/name").asString();
    }
}
