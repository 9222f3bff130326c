package dev.hotloop.suite.clusters;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code client.on} reaches. The tests use the clients that reconciles were given. */
abstract class ConfinementContract {
    final Map<String, Client> clients = new ConcurrentHashMap<>();
    Registration running;

    abstract Registration run(Controller<?> controller);

    abstract Workspace onFleet(Workspace tenant);

    @BeforeEach
    void start() {
        start(Selector.ALL);
    }

    private void start(Selector owners) {
        running = run(Controller.of(
                Definition.of("confined", Databases.KIND)
                        .selects(Databases.KIND, owners)
                        .ownsOn("fleet", ConfigMap.class),
                (request, db, client) -> {
                    clients.put(request.workspace(), client);
                    return Result.done();
                }));
    }

    @Test
    void noNamespaceLabelOrAnnotationLeadsToAnotherTenant(Workspace shop, Workspace lab) {
        Untyped ofShop = Databases.create(shop, "orders");
        Untyped ofLab = Databases.create(lab, "orders");
        Client shops = fleetOf(shop);
        Client labs = fleetOf(lab);
        ConfigMap original = shops.applyChild(ofShop, map("default", "settings"));
        String real = original.getMetadata().getNamespace();

        assertThat(shops.get(ConfigMap.class, "default", "settings")).isPresent();
        assertThat(shops.get(ConfigMap.class, real, "settings")).isPresent();
        assertThat(labs.get(ConfigMap.class, real, "settings")).isEmpty();
        assertThat(labs.delete(original)).isFalse();
        assertThatThrownBy(() -> labs.edit(original, same -> same)).isInstanceOf(ApiException.NotFound.class);
        assertThatThrownBy(() -> labs.applyChild(ofShop, map("default", "x"))).isInstanceOf(ApiException.Invalid.class);

        ConfigMap copy = map(real, "settings");
        copy.getMetadata().setLabels(original.getMetadata().getLabels());
        copy.getMetadata().setAnnotations(original.getMetadata().getAnnotations());
        ConfigMap made = labs.applyChild(ofLab, copy);
        assertThat(made.getMetadata().getNamespace()).isNotEqualTo(real).contains(lab.cluster());
        assertThat(labs.edit(
                                made,
                                now -> now.edit()
                                        .editMetadata()
                                        .withLabels(original.getMetadata().getLabels())
                                        .endMetadata()
                                        .build())
                        .getMetadata()
                        .getLabels())
                .isEqualTo(made.getMetadata().getLabels())
                .isNotEqualTo(original.getMetadata().getLabels());

        // As a controller on that cluster would, which copies labels from a template that the tenant wrote.
        copy.getMetadata().setNamespace(made.getMetadata().getNamespace());
        copy.getMetadata().setName("copied");
        onFleet(lab).create(copy);
        for (Client client : List.of(shops, shops.live())) {
            assertThat(client.list(ConfigMap.class))
                    .map(ConfinementContract::uid)
                    .containsExactly(uid(original));
            assertThat(client.list(
                            Kind.of(ConfigMap.class),
                            Selector.namespace("default").and(Selector.controlledBy(ofShop))))
                    .map(ConfinementContract::uid)
                    .containsExactly(uid(original));
        }

        assertThatThrownBy(() -> labs.get(Namespace.class, real)).isInstanceOf(ApiException.Forbidden.class);
        assertThatThrownBy(() -> labs.list(Secret.class)).hasMessageContaining("ownsOn(\"fleet\", Secret.class)");
        assertThatThrownBy(() -> labs.awaitList(Kind.of(ConfigMap.class), Duration.ofSeconds(1), any -> true))
                .isInstanceOf(ApiException.Forbidden.class);
        assertThatThrownBy(() -> labs.on("other")).hasMessageContaining("ownsOn(\"other\"");
    }

    @Test
    void anOwnerPrunesOnlyItsOwnAndARetiredVersionWritesNothing(Workspace shop) {
        Untyped one = Databases.create(shop, "one");
        Untyped other = Databases.create(shop, "other");
        Client client = fleetOf(shop);
        Workspace fleet = onFleet(shop);
        String real =
                client.applyChild(other, map(null, "others")).getMetadata().getNamespace();
        fleet.create(map(real, "by-hand"));

        client.applyChildren(one, List.of(map("default", "a"), map("default", "b"), map("x".repeat(63), "c")));
        for (Client reader : List.of(client, client.live())) {
            assertThat(reader.list(ConfigMap.class, Selector.controlledBy(one))).hasSize(3);
        }
        client.applyChildren(one, List.of(map("default", "b")));

        assertThat(names(fleet)).containsExactlyInAnyOrder("b", "others", "by-hand");
        assertThat(client.get(ConfigMap.class, "default", "by-hand")).isPresent();
        for (String taken : List.of("others", "by-hand")) {
            assertThatThrownBy(() -> client.applyChild(one, map("default", taken)))
                    .isInstanceOf(ApiException.Exists.class);
        }

        shop.delete(one);
        Untyped successor = Databases.create(shop, "one");
        eventually(() -> client.applyChild(successor, map("default", "b")));
        assertThat(names(fleet)).containsExactlyInAnyOrder("b", "others", "by-hand");

        running.close();
        assertThatThrownBy(() -> client.applyChild(other, map("fresh", "late")))
                .isInstanceOf(ApiException.Fenced.class);
        assertThat(fleet.list(Namespace.class)).hasSize(2);
    }

    @Test
    void aChildWakesItsOwnerAndGoesWithItsWorkspace(Workspace shop) {
        Untyped db = Databases.create(shop, "orders");
        Workspace fleet = onFleet(shop);
        ConfigMap child = fleetOf(shop).applyChild(db, map("default", "settings"));
        fleetOf(shop).apply(map("default", "unowned"));

        fleet.awaitList(ConfigMap.class, all -> assertThat(all).hasSize(2));
        clients.clear();
        fleet.patch(child, "{\"data\": {\"a\": \"b\"}}");
        eventually(() -> assertThat(clients).containsKey(shop.path()));

        shop.remove();
        fleet.awaitList(ConfigMap.class, all -> assertThat(all).isEmpty());
        Databases.awaitNamespacesDeleted(fleet);
    }

    @Test
    void anOwnerThatIsOnlyOutOfSightKeepsItsChildren(Workspace shop) {
        running.close();
        start(Selector.labels("!hidden"));
        Untyped hidden = Databases.create(shop, "hidden");
        Client client = fleetOf(shop);
        Workspace fleet = onFleet(shop);
        client.applyChild(hidden, map("default", "kept"));

        shop.patch(hidden, "{\"metadata\": {\"labels\": {\"hidden\": \"yes\"}}}");

        // The third collection begins after a whole one has judged the hidden owner.
        for (String name : List.of("first", "second", "third")) {
            Untyped deleted = Databases.create(shop, name);
            ConfigMap child = client.applyChild(deleted, map("default", name));
            shop.delete(deleted);
            fleet.awaitGone(child);
        }
        assertThat(names(fleet)).containsExactly("kept");
        assertThat(clients.get(shop.path())
                        .live()
                        .list(Databases.KIND, Selector.fields("metadata.name=hidden,metadata.namespace=default")))
                .as("the collector asks the server in this way")
                .hasSize(1);
    }

    private Client fleetOf(Workspace workspace) {
        eventually(() -> assertThat(clients).containsKey(workspace.path()));
        return clients.get(workspace.path()).on("fleet");
    }

    private static List<String> names(Workspace fleet) {
        return fleet.list(ConfigMap.class).stream()
                .map(map -> map.getMetadata().getName())
                .toList();
    }

    private static String uid(ConfigMap map) {
        return map.getMetadata().getUid();
    }

    private static ConfigMap map(String namespace, String name) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .build();
    }
}
