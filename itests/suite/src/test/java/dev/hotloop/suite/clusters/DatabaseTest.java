package dev.hotloop.suite.clusters;

import static dev.hotloop.suite.clusters.Databases.awaitReason;
import static dev.hotloop.suite.clusters.Databases.awaitServers;
import static dev.hotloop.suite.clusters.Databases.provision;
import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;
import tools.jackson.databind.JsonNode;

/** The example's provider, with a second real API server. */
@Tag("full")
class DatabaseTest {
    private static final int SWAPS = Integer.getInteger("swaps", 5);

    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with("example").features("base").exports("databases").cluster("fleet");

    @Test
    void itIsProvisionedMendedAndCleanedUpApartFromItsNamesake(Host host, Workspace shop, Workspace lab) {
        Workspace fleet = hotloop.on("fleet", shop);
        Untyped db = provision(shop, "orders");
        Untyped namesake = provision(lab, "orders");

        Map<String, String> login = shop.await(Secret.class, "orders").getData();
        assertThat(fleet.list(Secret.class))
                .singleElement()
                .satisfies(secret -> assertThat(secret.getData()).containsValue(login.get("password")));
        assertThat(lab.await(Secret.class, "orders").getData())
                .doesNotContainValue(login.get("password"))
                .doesNotContainValue(login.get("host"));

        fleet.patchStatus(fleet.list(StatefulSet.class).get(0), """
                {"status": {"replicas": 1, "readyReplicas": 1}}""");
        awaitReason(shop, db, "Running");
        shop.awaitList(
                Event.class, events -> assertThat(events).map(Event::getReason).contains("Starting", "Running"));
        eventually(() -> assertThat(host.admin()
                        .why("database", new Request("", shop.path(), "default", "orders"))
                        .get(0)
                        .runs())
                .map(Run::cause)
                .anyMatch(cause -> cause.endsWith(" on fleet changed")));

        Service service = fleet.list(Service.class).get(0);
        fleet.delete(service);
        fleet.await(
                service,
                again -> assertThat(again.getMetadata().getUid())
                        .isNotEqualTo(service.getMetadata().getUid()));
        assertThat(shop.await(Secret.class, "orders").getData()).isEqualTo(login);

        shop.delete(db);
        awaitServers(fleet);
        fleet.awaitList(Service.class, all -> assertThat(all).isEmpty());
        fleet.awaitList(Secret.class, all -> assertThat(all).isEmpty());
        Workspace ofLab = hotloop.on("fleet", lab);
        awaitServers(ofLab, namesake);

        Databases.unbind(shop);
        Databases.awaitNamespacesDeleted(fleet);
        awaitServers(ofLab, namesake);
        lab.remove();
        Databases.awaitNamespacesDeleted(ofLab);
    }

    @Test
    void aPlanShowsTheWritesToBothClustersAndSendsNone(Host host, Workspace settled, Workspace fresh) {
        provision(settled, "orders");
        host.stop("example");
        try {
            Databases.create(fresh, "orders");
            eventually(() -> assertThat(host.admin().queue("database"))
                    .anyMatch(key -> key.object().workspace().equals(fresh.path())));

            JsonNode plan = Json.parse(new Operator(host.home())
                    .tries("plan", Hotloop.jar("example"), "-o", "json")
                    .out());

            assertThat(plan.path("failures")).isEmpty();
            assertThat(plan.path("changes"))
                    .as(plan.toPrettyString())
                    .allMatch(change -> change.path("workspace").asString().equals(fresh.path()))
                    .map(change -> change.path("verb").asString() + " "
                            + change.path("kind").asString())
                    .containsExactlyInAnyOrder(
                            "create Namespace",
                            "create Secret",
                            "create Service",
                            "create StatefulSet",
                            "create Secret",
                            "update Database");
            assertThat(plan.path("changes").findValuesAsString("on"))
                    .containsExactlyInAnyOrder("fleet", "fleet", "fleet", "fleet", "", "");
            assertThat(hotloop.on("fleet", fresh).list(Namespace.class)).isEmpty();
            assertThat(fresh.get(Secret.class, "orders")).isEmpty();
        } finally {
            host.start("example");
        }
    }

    @Test
    void swapsLeakNothingAndListNeitherCluster(Host host, Workspace shop) {
        Untyped db = provision(shop, "orders");
        Workspace fleet = hotloop.on("fleet", shop);
        StatefulSet server = fleet.list(StatefulSet.class).get(0);
        Map<String, String> login = shop.await(Secret.class, "orders").getData();
        eventually(() -> assertThat(host.admin().watches())
                .filteredOn(watch -> watch.export().equals("cluster:fleet"))
                .map(WatchInfo::state)
                .containsExactly("watching", "watching", "watching", "watching"));
        Map<String, Long> lists = lists(host);
        List<Thread> watches = threads("hotloop-watch-(fleet-.*|databases|secrets)");
        List<WeakReference<ClassLoader>> retired = new ArrayList<>();

        for (int swap = 1; swap <= SWAPS; swap++) {
            retired.add(new WeakReference<>(loaderOfExample(host)));
            int ready = swap % 2;
            fleet.patchStatus(server, "{\"status\": {\"replicas\": 1, \"readyReplicas\": " + ready + "}}");
            host.redeploy("example");
            awaitReason(shop, db, ready == 1 ? "Running" : "Starting");
        }

        assertThat(lists(host)).containsAllEntriesOf(lists);
        assertThat(threads("hotloop-watch-(fleet-.*|databases|secrets)"))
                .as("a watch that was made again would have listed once too")
                .hasSizeGreaterThanOrEqualTo(6)
                .containsExactlyInAnyOrderElementsOf(watches);
        assertThat(shop.await(Secret.class, "orders").getData()).isEqualTo(login);
        eventually(() -> {
            System.gc();
            assertThat(retired).allMatch(loader -> loader.refersTo(null));
            assertThat(threads("hotloop-database-(worker|mappers|scope).*")).isEmpty();
        });
    }

    private static ClassLoader loaderOfExample(Host host) {
        Bundle example = Arrays.stream(host.context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().endsWith(".example"))
                .findAny()
                .orElseThrow();
        return example.adapt(BundleWiring.class).getClassLoader();
    }

    private static Map<String, Long> lists(Host host) {
        return host.admin().watches().stream()
                .filter(watch -> List.of("databases", "cluster:fleet").contains(watch.export()))
                .collect(Collectors.toMap(watch -> watch.export() + " " + watch.kind(), WatchInfo::lists));
    }

    private static List<Thread> threads(String name) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches(name))
                .toList();
    }
}
