package dev.hotloop.compose.internal.roots;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** One workspace in memory. An apply replaces the object, and the last writer of an object owns its stateDir. */
final class FakeWorkspace {
    final String cluster;
    /** Hears the key of each object that a client has created. */
    Consumer<String> onCreate = key -> {};

    private final Map<String, Untyped> objects = new TreeMap<>();
    private final Map<String, String> writers = new TreeMap<>();

    FakeWorkspace(String cluster) {
        this.cluster = cluster;
    }

    Request request(String name) {
        return new Request(cluster, "root:" + cluster, "", name);
    }

    /** @param key such as {@code Pds/pds} */
    Untyped get(String key) {
        return Optional.ofNullable(objects.get(key)).orElseThrow(() -> new AssertionError("No " + key));
    }

    boolean has(String key) {
        return objects.containsKey(key);
    }

    List<Untyped> all() {
        return List.copyOf(objects.values());
    }

    /** Stores the object, with the UID and status of the one that it replaces. */
    Untyped put(Object object, String manager) {
        Untyped given = Untyped.of(object);
        Untyped old = objects.get(key(given));
        String uid = old == null ? UUID.randomUUID().toString() : old.metadata().uid();
        given.json().withObjectProperty("metadata").put("uid", uid).put("generation", 1);
        Untyped stored = old != null && old.json().has("status") ? given.with("status", old.status()) : given;
        objects.put(key(stored), stored);
        writers.put(key(stored), manager);
        return stored;
    }

    Untyped put(Object object) {
        return put(object, "kubectl");
    }

    Untyped setStatus(String key, Object status) {
        objects.put(key, get(key).with("status", status));
        return get(key);
    }

    void remove(String key) {
        objects.remove(key);
    }

    Client client(String manager) {
        return (Client) Proxy.newProxyInstance(
                Client.class.getClassLoader(),
                new Class<?>[] {Client.class},
                (proxy, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : call(manager, method, arguments));
    }

    private Object call(String manager, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "workspace" -> request("").workspace();
            case "as" -> client((String) arguments[0]);
            case "get" ->
                Optional.ofNullable(objects.get(((Kind<?>) arguments[0]).name() + "/" + arguments[2]))
                        .map(found -> ((Kind<?>) arguments[0]).decode(Json.tree(found)));
            case "list" -> list((Kind<?>) arguments[0], (Selector) arguments[1]);
            case "create" -> {
                Untyped made = put(arguments[0], manager);
                onCreate.accept(key(made));
                yield made;
            }
            case "apply", "forceApply" -> put(arguments[0], manager);
            case "applyStatus" ->
                Kind.ofObject(arguments[0]).decode(Json.tree(setStatus(key(Untyped.of(arguments[0])), arguments[1])));
            case "fieldOwners" -> {
                ObjectNode fields = Json.object();
                fields.putObject("f:spec").putObject("f:stateDir");
                yield List.of(new FieldOwner(writers.get(key(Untyped.of(arguments[0]))), "Apply", "", fields));
            }
            case "delete" -> delete(Untyped.of(arguments[0]));
            default -> throw new UnsupportedOperationException(method.getName());
        };
    }

    private List<?> list(Kind<?> kind, Selector selector) {
        return objects.values().stream()
                .filter(each -> each.kind().name().equals(kind.name()))
                .filter(each -> selector.matches(each.json()))
                .map(each -> kind.decode(Json.tree(each)))
                .toList();
    }

    private boolean delete(Untyped object) {
        Untyped stored = get(key(object));
        if (stored.metadata().finalizers().isEmpty()) {
            remove(key(object));
        } else {
            stored.json().withObjectProperty("metadata").put("deletionTimestamp", "2026-01-02T12:00:00Z");
        }
        return true;
    }

    static String key(Untyped object) {
        return object.kind().name() + "/" + object.name();
    }
}
