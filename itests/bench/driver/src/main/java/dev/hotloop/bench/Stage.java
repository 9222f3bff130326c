package dev.hotloop.bench;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A workload's export on a real server, with bound workspaces full of its objects, and a watch on what becomes of them. */
final class Stage implements AutoCloseable {
    static final String SECRETS = "/api/v1/namespaces/default/secrets";
    static final String CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
    static final int WRITERS = 8;

    private static final String CHILDREN = "?labelSelector=kind%3Dchild";

    final Api api;
    final Workload workload;
    final String provider;
    final String endpoint;
    final List<String> workspaces = new ArrayList<>();
    private final ControlPlane plane;
    private final Installer installer;
    private final String name;
    private final int each;
    private final Watch watch;
    private final AtomicLong values = new AtomicLong();
    private final Map<Long, CompletableFuture<Long>> answers = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> writtenByTag = new ConcurrentHashMap<>();

    /**
     * Begins with one workspace.
     *
     * @param name that of the workspaces, which two workloads can share
     * @param each how many objects a workspace has, children and Secrets included
     */
    Stage(Api api, ControlPlane plane, Built built, Workload workload, String name, int each) {
        this.api = api;
        this.plane = plane;
        this.workload = workload;
        this.name = name;
        this.each = each / workload.objectsEach;
        provider = "root:" + name + "-" + workload.id;
        installer = new Installer(plane, provider, change -> {});
        installer.install(Manifests.in(List.of(built.bundle(workload))));
        growTo(1);
        Waiting.until(
                "the export's endpoint",
                Duration.ofMillis(200),
                () -> !findEndpoint().isEmpty());
        endpoint = findEndpoint();
        watch = new Watch(api, endpoint + workload.everywhere(), this::heard);
    }

    void growTo(int workspaceCount) {
        List<String> more = IntStream.range(workspaces.size(), workspaceCount)
                .mapToObj(i -> "root:" + name + "-" + i)
                .toList();
        Waiting.forEach(more, WRITERS, workspace -> {
            plane.createWorkspace(workspace);
            installer.bind(workspace);
        });
        more.forEach(workspace -> create(workspace, workload.id, each));
        workspaces.addAll(more);
    }

    /** How many objects the controller reconciles. */
    int parents() {
        return workspaces.size() * each;
    }

    void create(String workspace, String label, int count) {
        Waiting.forEach(IntStream.range(0, count).boxed().toList(), WRITERS, i -> {
            ObjectNode object = object(Workload.API_VERSION, workload.kind, label + "-" + i, label);
            ObjectNode spec = object.putObject("spec").put("value", 0).put("note", Notes.of(workspace.hashCode(), i));
            if (workload == Workload.SITE) {
                spec.put("secret", label + "-" + i);
                ObjectNode secret = object("v1", "Secret", label + "-" + i, label);
                secret.putObject("stringData").put("revision", "0");
                api.send("POST", api.in(workspace) + SECRETS, secret);
            }
            api.send("POST", api.in(workspace) + workload.path(), object);
        });
    }

    void delete(String workspace, String label) {
        api.send("DELETE", api.in(workspace) + workload.path() + "?labelSelector=kind%3D" + label, null);
    }

    /** Takes away the finalizers and children, so that the next run has to make them. No controller may be running. */
    void reset() {
        if (workload == Workload.SITE) {
            JsonNode none = Json.parse("{\"metadata\": {\"finalizers\": null}}");
            forEach(parents(), (workspace, site) -> api.send("PATCH", url(workspace, site), none));
            Waiting.forEach(workspaces, WRITERS, in -> api.send("DELETE", api.in(in) + CONFIG_MAPS + CHILDREN, null));
        }
    }

    /** Takes the workspaces in turn, since a contender that has just started may serve some sooner than others. */
    CompletableFuture<Double> change() {
        return change(nextWorkspace());
    }

    /** Changes one object. Completes with the milliseconds until the watch has shown the answer. */
    CompletableFuture<Double> change(String workspace) {
        return change(workspace, workload.id + "-0");
    }

    /** Like {@link #change()}, for the Secret of a Site. */
    CompletableFuture<Double> changeSecret() {
        return timed(
                api.in(nextWorkspace()) + SECRETS + "/site-0",
                value -> Map.of("stringData", Map.of("revision", String.valueOf(value))));
    }

    /** Changes that many objects, spread over the workspaces, and returns when all have their answer. */
    void changeMany(int count) {
        forEach(count, (workspace, object) -> change(workspace, object).join());
    }

    /** Returns when the watch has shown a status with that tag on every object. */
    void awaitWritten(String tag) {
        Set<String> written = writtenBy(tag);
        Waiting.until("the writes of " + tag, Duration.ofMillis(10), () -> written.size() >= parents());
    }

    /** Also fails at once if the contender ends before its first write. */
    void awaitWritten(String tag, Running contender) {
        Waiting.until("the first write of " + tag, Duration.ofMillis(10), () -> {
            contender.requireAlive();
            return !writtenBy(tag).isEmpty();
        });
        awaitWritten(tag);
    }

    /** Reads every object from the server. */
    void checkAllWrittenBy(String tag) {
        int finalizers = workload == Workload.SITE ? 1 : 0;
        long right = list(workload.everywhere())
                .valueStream()
                .filter(object -> object.at("/status/by").asString("").equals(tag)
                        && object.at("/status/seen").equals(object.at("/spec/value"))
                        && object.at("/metadata/finalizers").size() == finalizers)
                .count();
        if (right != parents()) {
            throw new IllegalStateException("Only " + right + " of " + parents() + " objects are right after " + tag);
        }
        if (workload == Workload.SITE
                && list("/clusters/*/api/v1/configmaps" + CHILDREN).size() != 2 * parents()) {
            throw new IllegalStateException("Children are missing after " + tag);
        }
    }

    @Override
    public void close() {
        watch.close();
    }

    static ObjectNode object(String apiVersion, String kind, String name, String label) {
        ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata").put("name", name).putObject("labels").put("kind", label);
        return object;
    }

    private void forEach(int count, BiConsumer<String, String> action) {
        int width = workspaces.size();
        Waiting.forEach(
                IntStream.range(0, count).boxed().toList(),
                WRITERS,
                i -> action.accept(workspaces.get(i % width), workload.id + "-" + i / width));
    }

    private String nextWorkspace() {
        return workspaces.get((int) (values.get() % workspaces.size()));
    }

    private String url(String workspace, String object) {
        return api.in(workspace) + workload.path() + "/" + object;
    }

    private CompletableFuture<Double> change(String workspace, String object) {
        return timed(url(workspace, object), value -> Map.of("spec", Map.of("value", value)));
    }

    private CompletableFuture<Double> timed(String url, LongFunction<Object> patchOf) {
        long value = values.incrementAndGet();
        CompletableFuture<Long> answer = new CompletableFuture<>();
        answers.put(value, answer);
        JsonNode patch = Json.tree(patchOf.apply(value));
        long start = System.nanoTime();
        api.send("PATCH", url, patch);
        return answer.orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS).thenApply(end -> (end - start) / 1e6);
    }

    private String findEndpoint() {
        String slice = api.in(provider) + "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/" + workload.id + "s";
        return api.send("GET", slice, null).at("/status/endpoints/0/url").asString("");
    }

    private JsonNode list(String path) {
        return api.send("GET", endpoint + path, null).path("items");
    }

    private Set<String> writtenBy(String tag) {
        return writtenByTag.computeIfAbsent(tag, absent -> ConcurrentHashMap.newKeySet());
    }

    private void heard(JsonNode object) {
        long now = System.nanoTime();
        for (String field : List.of("/status/seen", "/status/revision")) {
            CompletableFuture<Long> answer = answers.remove(object.at(field).asLong(0));
            if (answer != null) {
                answer.complete(now);
            }
        }
        writtenBy(object.at("/status/by").asString(""))
                .add(object.at("/metadata/uid").asString());
    }
}
