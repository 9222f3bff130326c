package dev.hotloop.cluster.internal.pass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Resource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cache shows a deleted Cluster of which only the store is left. The server may have been restored since. */
class RestoreTest {
    private final World cache = World.ready(0);
    private final World restored = World.ready(0);
    private final Ref ref = new Ref(World.DID, cache.home, cache.name);
    private final List<String> writes = new ArrayList<>();
    private DefaultPass pass;

    @BeforeEach
    void tearDownAllButTheStore() {
        cache.delete(cache.cluster());
        cache.advance(10);
        cache.all(Resource.class).stream()
                .filter(object -> !List.of("Cluster", "Postgres")
                        .contains(Kind.ofObject(object).name()))
                .forEach(cache::remove);
        pass = new DefaultPass(
                cache.settings,
                Plugins.of(cache.settings, cache.services, cache.cluster()),
                (at, cluster) -> OptionalInt.of(0),
                (at, member) -> true,
                Clock.fixed(cache.now, ZoneOffset.UTC));
    }

    @Test
    void aTeardownWipesTheStoreOnlyIfTheServerStillShowsTheDeletion() throws Exception {
        pass.pass(ref, cache.cluster(), client(cache, restored));
        assertThat(writes).isEmpty();

        pass.pass(ref, cache.cluster(), client(cache, cache));
        assertThat(writes).contains("edit Postgres", "delete Postgres");
    }

    @Test
    void aRemovalMarksTheStoreOnlyIfTheClusterIsNotBack() {
        Cluster last = cache.cluster();
        pass.gone(ref, last, client(cache, restored));
        assertThat(writes).isEmpty();

        cache.remove(last);
        pass.gone(ref, last, client(cache, cache));
        assertThat(writes).containsExactly("edit Postgres");
    }

    private Client client(World read, World live) {
        InvocationHandler handler = (proxy, method, arguments) -> method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : switch (method.getName()) {
                    case "editor", "in" -> proxy;
                    case "live" -> client(live, live);
                    case "get" -> read.find(typeOf(arguments[0]), (String) arguments[2]);
                    case "list" -> read.all(typeOf(arguments[0]));
                    default -> {
                        writes.add(method.getName() + " "
                                + Kind.ofObject(arguments[0]).name());
                        yield method.getReturnType() == boolean.class ? (Object) true : arguments[0];
                    }
                };
        return (Client) Proxy.newProxyInstance(Client.class.getClassLoader(), new Class<?>[] {Client.class}, handler);
    }

    private static Class<? extends Resource> typeOf(Object kind) {
        return ((Kind<?>) kind).type().asSubclass(Resource.class);
    }
}
