package dev.hotloop.suite.clusters;

import static dev.hotloop.suite.clusters.Databases.awaitNamespacesDeleted;
import static dev.hotloop.suite.clusters.Databases.awaitServers;
import static dev.hotloop.suite.clusters.Databases.provision;
import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.WorkspaceInfo;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is deleted on another cluster after a time without a host, and what is not. */
@Tag("full")
class CollectionTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost("example").exports("databases").cluster("fleet");

    @Test
    void whatWentWhileNoHostRanIsCollectedByTheHostThatServesIt(
            Workspace shop, Workspace unbound, Workspace removed, Workspace unserved) {
        FaultProxy proxy = hotloop.proxy();
        Host first = hotloop.startHost(proxy);
        Untyped kept = provision(shop, "kept");
        Untyped deleted = provision(shop, "deleted");
        Untyped replaced = provision(shop, "replaced");
        provision(unbound, "orders");
        provision(removed, "orders");
        Untyped living = provision(unserved, "living");
        Untyped dead = provision(unserved, "dead");
        Workspace ofRemoved = hotloop.on("fleet", removed);
        first.close();

        shop.delete(deleted);
        shop.delete(replaced);
        Untyped successor = Databases.create(shop, "replaced");
        unserved.delete(dead);
        removed.remove();
        Databases.unbind(unbound);
        String served = String.join(",", shop.path(), unbound.path(), removed.path());
        Host second = hotloop.startHost(proxy, Map.of("workspaces", served));

        awaitServers(hotloop.on("fleet", shop), kept, successor);
        awaitNamespacesDeleted(hotloop.on("fleet", unbound));
        awaitNamespacesDeleted(ofRemoved);
        awaitServers(hotloop.on("fleet", unserved), living, dead);

        second.configure("hotloop.runtime", Map.of("workspaces", "*"));
        awaitServers(hotloop.on("fleet", unserved), living);
    }

    @Test
    void aWorkspaceThatIsOutOfSightKeepsItsChildrenUntilItsOwnEndpointSaysThatItHasGone(Workspace shop) {
        FaultProxy proxy = hotloop.proxy();
        Host host = hotloop.startHost(proxy);
        Untyped db = provision(shop, "orders");
        Workspace fleet = hotloop.on("fleet", shop);
        host.close();

        // The slice lists no endpoint, as when it has just been made again, and the endpoint refuses.
        proxy.inject(
                call -> call.concerns("apiexportendpointslices"),
                new Fault.Rewrite(body -> body.replace("\"endpoints\":[", "\"hidden\":[")));
        Predicate<Call> ofBindings = call -> call.concerns("apibindings");
        var refusing = proxy.inject(ofBindings, new Fault.Answer(403));
        AtomicInteger asked = new AtomicInteger();
        proxy.observe(call -> asked.addAndGet(ofBindings.test(call) ? 1 : 0));
        Host blind = hotloop.startHost(proxy);
        eventually(() -> assertThat(asked).hasValueGreaterThan(1));
        assertThat(blind.admin().workspaces()).map(WorkspaceInfo::path).doesNotContain(shop.path());
        awaitServers(fleet, db);

        Databases.unbind(shop);
        refusing.close();
        awaitNamespacesDeleted(fleet);
    }

    @Test
    void anotherInstallationNeitherSeesNorCollectsThem(Workspace shop) {
        Workspace fleet = hotloop.on("fleet", shop);
        Host host = hotloop.startHost();
        Untyped ours = provision(shop, "ours");
        host.close();
        shop.delete(ours);

        Workspace provider = hotloop.provider();
        ConfigMap identity = provider.await(ConfigMap.class, "hotloop-installation");
        provider.delete(identity);
        Host other = hotloop.startHost();
        Untyped theirs = provision(shop, "theirs");
        assertThat(fleet.list(Namespace.class)).hasSize(2);
        shop.delete(theirs);
        awaitServers(fleet, ours);
        other.close();

        provider.delete(identity);
        identity.getMetadata().setResourceVersion(null);
        identity.getMetadata().setUid(null);
        identity.getMetadata().setManagedFields(List.of());
        provider.create(identity);
        hotloop.startHost();
        awaitServers(fleet);
    }
}
