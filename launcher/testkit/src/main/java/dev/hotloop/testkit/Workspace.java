package dev.hotloop.testkit;

import dev.hotloop.install.Reply;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One workspace as its administrator sees it: straight from the server, with no cache and none of the runtime's code in
 * between. An object is a record marked {@code @ApiKind}, a fabric8 model or an {@code Untyped}; where a namespaced one
 * names no namespace, that is {@code default}. Refusals are {@link ApiException}s. Thread-safe.
 *
 * <p>The {@code await} methods repeat their assertions until they pass. When time is up, the failure shows the object
 * and what the controllers last said about this workspace. On a {@link FakeHost} they run it until it is idle, and check
 * once.
 */
public final class Workspace {
    private static final String MANAGER = "test";
    private static final int EDIT_ATTEMPTS = 20;

    private final Backend backend;
    private final String path;
    private final Duration patience;
    private final Function<String, String> controllers;

    /** @param controllers describes their state and their last errors in the workspace with that path */
    Workspace(Backend backend, String path, Duration patience, Function<String, String> controllers) {
        this.backend = backend;
        this.path = path;
        this.patience = patience;
        this.controllers = controllers;
    }

    /** Such as {@code root:shop}. */
    public String path() {
        return path;
    }

    /** The name of its logical cluster. */
    public String cluster() {
        return request("GET", "/api/v1/namespaces/default", null)
                .at("/metadata/annotations/kcp.io~1cluster")
                .asString();
    }

    /** The same workspace, with another limit for waiting. */
    public Workspace within(Duration limit) {
        return new Workspace(backend, path, limit, controllers);
    }

    public <T> Optional<T> get(Kind<T> kind, String namespace, String name) {
        return find(url(kind, namespace, name)).map(kind::decode);
    }

    public <T> Optional<T> get(Kind<T> kind, String name) {
        return get(kind, "", name);
    }

    public <T> Optional<T> get(Class<T> kind, String namespace, String name) {
        return get(Kind.of(kind), namespace, name);
    }

    public <T> Optional<T> get(Class<T> kind, String name) {
        return get(Kind.of(kind), "", name);
    }

    /** The objects that have all these labels, in every namespace. */
    public <T> List<T> list(Kind<T> kind, Map<String, String> labels) {
        return items(kind, labels).stream().map(kind::decode).toList();
    }

    public <T> List<T> list(Kind<T> kind) {
        return list(kind, Map.of());
    }

    public <T> List<T> list(Class<T> kind, Map<String, String> labels) {
        return list(Kind.of(kind), labels);
    }

    public <T> List<T> list(Class<T> kind) {
        return list(Kind.of(kind), Map.of());
    }

    public <T> T create(T object) {
        Kind<T> kind = Kind.ofObject(object);
        String url = url(object);
        return write(
                object,
                "POST",
                url.substring(0, url.lastIndexOf('/')) + "?fieldManager=" + MANAGER,
                kind.encode(object));
    }

    /** A forced server-side apply, as the manager {@code test}. */
    public <T> T apply(T object) {
        return apply(object, MANAGER);
    }

    public <T> T apply(T object, String fieldManager) {
        ObjectNode json = Kind.ofObject(object).encode(object).without("status");
        ObjectNode metadata = json.withObjectProperty("metadata");
        metadata.retain("name", "namespace", "labels", "annotations", "ownerReferences", "finalizers");
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove("kcp.io/cluster");
        }
        return write(object, "PATCH", url(object) + forcedAs(fieldManager), json);
    }

    /** Applies each document of the text. */
    public void applyYaml(String yaml) {
        backend.apply().accept(path, yaml);
    }

    /** @param status a record, map or JSON tree */
    public <T> T applyStatus(T object, Object status) {
        return applyStatus(object, status, MANAGER);
    }

    public <T> T applyStatus(T object, Object status, String fieldManager) {
        ObjectNode json = Kind.ofObject(object).encode(object).retain("apiVersion", "kind", "metadata");
        json.withObjectProperty("metadata").retain("name", "namespace");
        json.set("status", Json.tree(status));
        return write(object, "PATCH", url(object) + "/status" + forcedAs(fieldManager), json);
    }

    /** Reads the object's latest state and stores what {@code change} makes of it. */
    public <T> T edit(T object, UnaryOperator<T> change) {
        return edit(object, "", change);
    }

    public <T> T editStatus(T object, UnaryOperator<T> change) {
        return edit(object, "/status", change);
    }

    /** Sends a JSON merge patch, such as <code>{"spec": {"size": 2}}</code>. */
    public <T> T patch(T object, String mergePatch) {
        return write(object, "PATCH", url(object) + "?fieldManager=" + MANAGER, Json.parse(mergePatch));
    }

    /** Like {@link #patch}. The patch starts at the object, so it holds a {@code status} field. */
    public <T> T patchStatus(T object, String mergePatch) {
        return write(object, "PATCH", url(object) + "/status?fieldManager=" + MANAGER, Json.parse(mergePatch));
    }

    /** Starts the object's deletion, and tells whether it was there. */
    public boolean delete(Object object) {
        try {
            request("DELETE", url(object), null);
            return true;
        } catch (ApiException.NotFound gone) {
            return false;
        }
    }

    /** Starts the deletion of the workspace itself. */
    public void remove() {
        backend.deleteWorkspace().accept(path);
    }

    /**
     * Any other request. A {@code PATCH} is a merge patch, or an apply if the URL has {@code force=true}.
     *
     * @param url such as {@code /api/v1/events}
     */
    public JsonNode request(String method, String url, @Nullable JsonNode body) {
        Reply reply = backend.requests().send(path, method, url, body);
        if (reply.ok()) {
            return reply.body();
        }
        String message = method + " " + url + " in " + path + ": " + reply.message();
        throw switch (reply.status()) {
            case 400, 422 -> new ApiException.Invalid(message);
            case 403 -> new ApiException.Forbidden(message);
            case 404 -> new ApiException.NotFound(message);
            case 409 ->
                method.equals("POST")
                        ? new ApiException.Exists(message)
                        : new ApiException.Conflict(message, List.of());
            default -> new ApiException.Unavailable(message + " (HTTP " + reply.status() + ")");
        };
    }

    /** Waits until the object exists and the assertions pass, and returns it as it was then. */
    public <T> T await(Kind<T> kind, String namespace, String name, Consumer<? super T> assertions) {
        return awaitJson(
                kind.name() + " " + name,
                () -> find(url(kind, namespace, name)).stream().toList(),
                found -> {
                    Eventually.check(!found.isEmpty(), "it does not exist");
                    T object = kind.decode(found.get(0));
                    assertions.accept(object);
                    return object;
                });
    }

    public <T> T await(Kind<T> kind, String name, Consumer<? super T> assertions) {
        return await(kind, "", name, assertions);
    }

    public <T> T await(Kind<T> kind, String name) {
        return await(kind, "", name, exists -> {});
    }

    public <T> T await(Class<T> kind, String namespace, String name, Consumer<? super T> assertions) {
        return await(Kind.of(kind), namespace, name, assertions);
    }

    public <T> T await(Class<T> kind, String name, Consumer<? super T> assertions) {
        return await(Kind.of(kind), "", name, assertions);
    }

    public <T> T await(Class<T> kind, String name) {
        return await(Kind.of(kind), name);
    }

    /** Waits for the object of the same kind and name as the given one. */
    public <T> T await(T object, Consumer<? super T> assertions) {
        Meta meta = Meta.of(object);
        return await(Kind.ofObject(object), namespaceOf(meta), meta.name(), assertions);
    }

    public <T> List<T> awaitList(Kind<T> kind, Consumer<? super List<T>> assertions) {
        return awaitJson(kind.plural(), () -> items(kind, Map.of()), found -> {
            List<T> objects = found.stream().map(kind::decode).toList();
            assertions.accept(objects);
            return objects;
        });
    }

    public <T> List<T> awaitList(Class<T> kind, Consumer<? super List<T>> assertions) {
        return awaitList(Kind.of(kind), assertions);
    }

    /** Waits until no object has that kind and name. */
    public void awaitGone(Object object) {
        Meta meta = Meta.of(object);
        awaitGone(Kind.ofObject(object), namespaceOf(meta), meta.name());
    }

    public void awaitGone(Class<?> kind, String name) {
        awaitGone(Kind.of(kind), "", name);
    }

    public void awaitGone(Kind<?> kind, String name) {
        awaitGone(kind, "", name);
    }

    public void awaitGone(Kind<?> kind, String namespace, String name) {
        awaitJson(
                kind.name() + " " + name,
                () -> find(url(kind, namespace, name)).stream().toList(),
                found -> Eventually.check(found.isEmpty(), "it still exists"));
    }

    @Override
    public String toString() {
        return path;
    }

    private <R> R awaitJson(String what, Supplier<List<JsonNode>> read, Function<List<JsonNode>, R> check) {
        backend.settle().run();
        AtomicReference<List<JsonNode>> last = new AtomicReference<>(List.of());
        return Eventually.holds(
                what + " in " + path,
                patience,
                () -> check.apply(last.updateAndGet(earlier -> read.get())),
                () -> yaml(last.get()) + controllers.apply(path));
    }

    private static String yaml(@Nullable List<JsonNode> objects) {
        if (objects == null) {
            return "";
        }
        objects.forEach(object -> ((ObjectNode) object.path("metadata")).remove("managedFields"));
        return Yaml.write(objects);
    }

    private <T> T edit(T object, String subresource, UnaryOperator<T> change) {
        Kind<T> kind = Kind.ofObject(object);
        for (int attempt = 1; ; attempt++) {
            T changed = change.apply(kind.decode(request("GET", url(object), null)));
            try {
                return write(
                        object, "PUT", url(object) + subresource + "?fieldManager=" + MANAGER, kind.encode(changed));
            } catch (ApiException.Conflict overtaken) {
                if (attempt == EDIT_ATTEMPTS) {
                    throw overtaken;
                }
            }
        }
    }

    private <T> T write(T object, String method, String url, JsonNode body) {
        return Kind.ofObject(object).decode(request(method, url, body));
    }

    private Optional<JsonNode> find(String url) {
        try {
            return Optional.of(request("GET", url, null));
        } catch (ApiException.NotFound absent) {
            return Optional.empty();
        }
    }

    private List<JsonNode> items(Kind<?> kind, Map<String, String> labels) {
        String selector = labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(","));
        String query = labels.isEmpty() ? "" : "?labelSelector=" + escaped(selector);
        return request("GET", api(kind) + "/" + kind.plural() + query, null)
                .path("items")
                .valueStream()
                .toList();
    }

    private static String url(Object object) {
        Meta meta = Meta.of(object);
        return url(Kind.ofObject(object), namespaceOf(meta), meta.name());
    }

    private static String url(Kind<?> kind, String namespace, String name) {
        String scope = kind.namespaced() ? "/namespaces/" + (namespace.isEmpty() ? "default" : namespace) : "";
        return api(kind) + scope + "/" + kind.plural() + "/" + name;
    }

    private static String api(Kind<?> kind) {
        return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion();
    }

    private static String namespaceOf(Meta meta) {
        return meta.namespace() == null ? "" : meta.namespace();
    }

    private static String forcedAs(String fieldManager) {
        return "?force=true&fieldManager=" + escaped(fieldManager);
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
