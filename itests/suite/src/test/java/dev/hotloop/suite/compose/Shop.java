package dev.hotloop.suite.compose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** One root and its workspace. A child goes by its key, such as {@code Pds/pds}. */
record Shop(Workspace workspace, Untyped root) {
    static final List<String> SUPPORT = List.of("Vault/bidder", "MarketIdentity/bidder");
    static final List<String> PDS_EXPOSURES =
            List.of("Service/svc-pds-pds", "Exposure/svc-pds-pds-local", "Exposure/svc-pds-pds-ingress");
    static final List<String> OTHER_EXPOSURES = List.of(
            "Service/svc-bidder-bidder",
            "Exposure/svc-bidder-bidder-ingress",
            "Service/svc-guestcontrolplane-guest-kcp",
            "Exposure/svc-guestcontrolplane-guest-kcp-ingress");
    static final String BIDDER = "Bidder/bidder";
    static final String PLANE = "GuestControlPlane/guest-kcp";
    static final String POLICY = "PolicyEngine/policy-engine";
    static final String PDS = "Pds/pds";
    static final List<String> WITHOUT_PDS = join(SUPPORT, OTHER_EXPOSURES, List.of(BIDDER, PLANE, POLICY));
    static final List<String> EVERYTHING = join(WITHOUT_PDS, PDS_EXPOSURES, List.of(PDS));

    private static final String HOLD = "example.com/hold";
    private static final Kind<Untyped> EVENT = new Kind<>("", "v1", "Event", "events", true, "", Untyped.class);
    private static final List<Kind<Untyped>> KINDS = Stream.concat(
                    Arrays.stream(ComponentType.values()).map(ComponentType::kind),
                    Stream.of(
                            Kind.of(Vault.class).untyped(),
                            Kind.of(MarketIdentity.class).untyped()))
            .toList();

    static Hotloop host() {
        return Hotloop.with("compose", "simulator")
                .exports("applications", "policy", "exposures", "marketidentities", "hostprocesses", "computevms");
    }

    static Shop of(Workspace workspace, Object root) {
        return new Shop(workspace, Untyped.of(workspace.create(root)));
    }

    /** Creates the sample MarketBidder, and waits until all that it has is ready. */
    static Shop open(Workspace workspace) {
        Shop shop = of(workspace, Examples.sample("shop", MarketBidder.class));
        shop.awaitPhase("Ready");
        return shop;
    }

    @SafeVarargs
    static List<String> join(List<String>... lists) {
        List<String> all = new ArrayList<>();
        for (List<String> list : lists) {
            all.addAll(list);
        }
        return List.copyOf(all);
    }

    static void eventually(ThrowingRunnable assertions) {
        Awaitility.await().atMost(Duration.ofSeconds(120)).untilAsserted(assertions);
    }

    static String key(Untyped child) {
        return child.kind().name() + "/" + child.name();
    }

    void change(String spec) {
        workspace.patch(root, "{\"spec\": " + spec + "}");
    }

    /** Waits for a status that answers the latest spec. */
    RootStatus awaitStatus(Consumer<RootStatus> assertions) {
        return status(workspace.await(root, latest -> {
            assertThat(status(latest).observedGeneration())
                    .isEqualTo(latest.metadata().generation());
            assertions.accept(status(latest));
        }));
    }

    RootStatus awaitPhase(String phase) {
        return awaitStatus(status -> assertThat(status.phase()).isEqualTo(phase));
    }

    /** A root may pass through the phase for another reason first, such as a component that takes up a late value. */
    void awaitPhase(String phase, String... words) {
        awaitStatus(status -> {
            assertThat(status.phase()).isEqualTo(phase);
            assertThat(status.message()).contains(words);
        });
    }

    List<Untyped> children() {
        return KINDS.stream()
                .flatMap(kind -> workspace.list(kind).stream())
                .filter(child -> child.metadata()
                        .controller()
                        .map(Owner::uid)
                        .equals(Optional.of(root.metadata().uid())))
                .toList();
    }

    List<String> keys() {
        return children().stream().map(Shop::key).toList();
    }

    void awaitChildren(List<String> keys) {
        eventually(() -> assertThat(keys()).containsExactlyInAnyOrderElementsOf(keys));
    }

    Untyped child(String key) {
        return await(key, exists -> {});
    }

    Untyped await(String key, Consumer<Untyped> assertions) {
        Kind<Untyped> kind = KINDS.stream()
                .filter(each -> key.startsWith(each.name() + "/"))
                .findFirst()
                .orElseThrow();
        return workspace.await(kind, key.substring(key.indexOf('/') + 1), assertions);
    }

    /** Keeps the object from going, as a controller that is still cleaning up would. */
    void hold(Untyped object) {
        workspace.patch(object, "{\"metadata\": {\"finalizers\": [\"" + HOLD + "\"]}}");
    }

    void release(Untyped object) {
        workspace.patch(object, "{\"metadata\": {\"finalizers\": null}}");
    }

    List<JsonNode> eventsOn(Untyped child) {
        return workspace.list(EVENT).stream()
                .<JsonNode>map(Untyped::json)
                .filter(event -> event.at("/involvedObject/uid")
                        .asString("")
                        .equals(child.metadata().uid()))
                .toList();
    }

    private static RootStatus status(Untyped root) {
        return Json.read(root.status(), RootStatus.class);
    }
}
