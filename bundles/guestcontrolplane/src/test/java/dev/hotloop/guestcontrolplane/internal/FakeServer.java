package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;

/** The workspace {@code root:shop} in memory, with just the calls that feeds and hubs make. */
public final class FakeServer {
    private final Map<String, Resource> objects = new ConcurrentSkipListMap<>();
    private final Set<String> unbound = new HashSet<>();

    public <T extends Resource> T put(T object) {
        objects.put(Kind.ofObject(object).name() + "/" + object.name(), object);
        return object;
    }

    public GuestControlPlane plane(String name, GuestControlPlane.Spec spec) {
        return put(GuestControlPlane.of(stored(name), spec));
    }

    public VmId vm(String name) {
        return VmId.of(put(new ComputeVM(stored(name), null, null)));
    }

    public void unbind(String export) {
        unbound.add(export);
    }

    public Client client() {
        return (Client) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Client.class}, this::call);
    }

    @SuppressWarnings("unchecked")
    private Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        return switch (method.getName()) {
            case "workspace" -> "root:shop";
            case "get" -> get((Kind<?>) arguments[0], (String) arguments[2]);
            case "list" ->
                objects.values().stream()
                        .filter(bound((Kind<?>) arguments[0]).type()::isInstance)
                        .toList();
            case "edit" -> put(((UnaryOperator<Resource>) arguments[1]).apply((Resource) arguments[0]));
            default -> throw new UnsupportedOperationException(method.getName());
        };
    }

    private Optional<?> get(Kind<?> kind, String name) {
        return Optional.ofNullable(objects.get(bound(kind).name() + "/" + name))
                .map(object -> kind.decode(Kind.ofObject(object).encode(object)));
    }

    private Kind<?> bound(Kind<?> kind) {
        if (unbound.contains(kind.export())) {
            throw new ApiException.NotBound("root:shop does not bind " + kind.export());
        }
        return kind;
    }

    private static Meta stored(String name) {
        return Meta.named(name).withUid(UUID.randomUUID().toString());
    }
}
