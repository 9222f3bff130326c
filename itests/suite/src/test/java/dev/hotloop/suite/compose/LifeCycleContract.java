package dev.hotloop.suite.compose;

import static dev.hotloop.suite.compose.Shop.BIDDER;
import static dev.hotloop.suite.compose.Shop.EVERYTHING;
import static dev.hotloop.suite.compose.Shop.OTHER_EXPOSURES;
import static dev.hotloop.suite.compose.Shop.PDS;
import static dev.hotloop.suite.compose.Shop.PDS_EXPOSURES;
import static dev.hotloop.suite.compose.Shop.PLANE;
import static dev.hotloop.suite.compose.Shop.POLICY;
import static dev.hotloop.suite.compose.Shop.SUPPORT;
import static dev.hotloop.suite.compose.Shop.WITHOUT_PDS;
import static dev.hotloop.suite.compose.Shop.eventually;
import static dev.hotloop.suite.compose.Shop.join;
import static dev.hotloop.suite.compose.Shop.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.contracts.kinds.SecretRef;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The life of the sample MarketBidder. It must be the same on both write routes. */
abstract class LifeCycleContract {
    private final Hotloop hotloop;

    LifeCycleContract(Hotloop hotloop) {
        this.hotloop = hotloop;
    }

    @Test
    void theSampleTurnsReadyInEveryBoundWorkspaceAndNamesakesKeepApart(Host host, Workspace one, Workspace two) {
        MarketBidder sample = Examples.sample("shop", MarketBidder.class);
        Workspace late = hotloop.unboundWorkspace();
        Shop first = Shop.of(one, sample);
        host.restart();
        Shop second = Shop.open(two);
        hotloop.bind(late);
        Shop third = Shop.open(late);

        for (Shop shop : List.of(first, second, third)) {
            RootStatus status = shop.awaitPhase("Ready");
            String cluster = shop.workspace().cluster();
            assertThat(shop.keys()).hasSize(11 + SUPPORT.size()).containsExactlyInAnyOrderElementsOf(EVERYTHING);
            assertThat(shop.children())
                    .allSatisfy(child -> assertThat(child.metadata().labels())
                            .contains(
                                    entry("apps.socialweb.computer/root", "marketbidder.corner-shop"),
                                    entry("apps.socialweb.computer/root-kind", "MarketBidder"),
                                    entry("apps.socialweb.computer/root-cluster", cluster),
                                    entry(
                                            "apps.socialweb.computer/component",
                                            child.kind().name()),
                                    entry("app.kubernetes.io/managed-by", "socialweb.computer.marketbidder")));
            assertThat(shop.child(PLANE).spec().path("restartPolicy").asString())
                    .isEqualTo("OnFailure");
            assertThat(shop.child(PLANE).json().at("/metadata/managedFields").findValuesAsString("manager"))
                    .contains("socialweb.computer/marketbidder");
            assertThat(status.componentSummary()).isEqualTo(new RootStatus.Summary(4, 4, 0, 0));
            assertThat(status.components())
                    .allMatch(each -> each.workspace().equals(shop.workspace().path()));
            assertThat(Conditions.isTrue(status.conditions(), "ComponentsReady"))
                    .isTrue();
        }

        List<String> uids =
                second.children().stream().map(child -> child.metadata().uid()).toList();
        one.delete(first.root());
        one.awaitGone(first.root());
        assertThat(second.children())
                .extracting(child -> child.metadata().uid())
                .isEqualTo(uids);
    }

    @Test
    void switchingTheModePrunesThePdsAfterWhatExposesIt(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Untyped exposure = shop.child("Exposure/svc-pds-pds-local");
        shop.hold(exposure);

        shop.change("{\"identity\": {\"mode\": \"oauthQr\"}}");
        shop.awaitChildren(join(WITHOUT_PDS, List.of(key(exposure), PDS)));
        host.awaitIdle();
        assertThat(shop.child(PDS).metadata().deleting()).isFalse();

        shop.release(exposure);
        shop.awaitChildren(WITHOUT_PDS);
        assertThat(shop.awaitPhase("Ready").componentSummary().desired()).isEqualTo(3);
        assertThat(shop.child(BIDDER).spec().has("pdsRef")).isFalse();

        shop.change("{\"identity\": {\"mode\": \"localRepo\"}}");
        shop.awaitPhase("Ready");
        assertThat(shop.keys()).containsExactlyInAnyOrderElementsOf(EVERYTHING);
        assertThat(shop.eventsOn(shop.child(BIDDER)))
                .as("compose blames nobody for its own changes")
                .isEmpty();
    }

    @Test
    void aForeignEditIsRevertedWithAnEventThatCountsRepeats(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Untyped bidder = shop.await(
                BIDDER,
                each -> assertThat(each.spec().at("/identity/did").isString()).isTrue());
        String edit = """
                {"metadata": {"labels": {"team": "blue"}}, "spec": {"policy": "mine"}}""";

        for (int count : List.of(1, 2)) {
            workspace.patch(bidder, edit);
            eventually(() -> assertThat(shop.eventsOn(bidder)).singleElement().satisfies(event -> {
                assertThat(event.path("count").asInt()).isEqualTo(count);
                assertThat(event.path("type").asString()).isEqualTo("Warning");
                assertThat(event.path("reason").asString()).isEqualTo("ChildEditReverted");
                assertThat(event.path("message").asString()).contains("spec.policy", "MarketBidder/corner-shop");
            }));
            assertThat(shop.child(BIDDER).spec()).isEqualTo(bidder.spec());
            shop.awaitStatus(status -> assertThat(Conditions.find(status.conditions(), "ComponentDrift"))
                    .hasValueSatisfying(drift -> assertThat(drift.message()).contains(BIDDER, "spec.policy")));
            host.redeploy("compose");
        }

        workspace.patch(bidder, """
                {"spec": {"operator": "me", "network": {"added": true}}}""");
        eventually(() -> assertThat(shop.eventsOn(bidder))
                .extracting(event -> event.path("message").asString())
                .anySatisfy(message -> assertThat(message).contains("spec.operator", "spec.network")));
        assertThat(shop.child(BIDDER).spec()).isEqualTo(bidder.spec());
        assertThat(shop.child(BIDDER).metadata().labels()).containsEntry("team", "blue");

        Untyped pds = shop.child(PDS);
        workspace.delete(pds);
        Untyped again = shop.await(
                PDS,
                each -> assertThat(each.metadata().uid())
                        .isNotEqualTo(pds.metadata().uid()));
        assertThat(again.spec()).isEqualTo(pds.spec());
        assertThat(shop.eventsOn(again)).isEmpty();
    }

    @Test
    void deletionGoesRankByRankWhicheverVersionCarriesOn(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);
        ComputeVM vm = workspace.create(ComputeVM.of(
                Meta.named("rented").withOwner(Owner.of(shop.child(BIDDER))).withFinalizer("example.com/hold"),
                ComputeVM.Spec.of(
                        ObjectRef.of("FirecrackerVM", "rented"),
                        new ComputeVM.Machine(1, "1Gi", "1Gi", "guest"),
                        new ComputeVM.VmOwner("shop"),
                        new ComputeVM.UserData(SecretRef.of("kv", "rented")),
                        ComputeVM.VmRequester.of("did:plc:someone"))));
        workspace.await(vm, each -> assertThat(each.status().phase()).isEqualTo("Running"));
        List<List<String>> ranks = List.of(
                join(OTHER_EXPOSURES, PDS_EXPOSURES),
                List.of(BIDDER),
                List.of(PLANE, POLICY),
                List.of(PDS),
                List.of("Vault/bidder"));
        ranks.forEach(rank -> shop.hold(shop.child(rank.get(0))));

        workspace.delete(shop.root());
        shop.awaitStatus(status -> assertThat(status.message()).isEqualTo("Waiting for 1 ComputeVM object to go."));
        assertThat(workspace.await(ComputeVM.class, "rented").metadata().deleting())
                .isTrue();
        assertThat(shop.children())
                .hasSameSizeAs(EVERYTHING)
                .noneMatch(child -> child.metadata().deleting());
        workspace.edit(vm, latest -> latest.withMetadata(latest.metadata().withoutFinalizer("example.com/hold")));

        List<String> left = new ArrayList<>(EVERYTHING);
        for (List<String> rank : ranks) {
            Untyped held = shop.await(
                    rank.get(0), each -> assertThat(each.metadata().deleting()).isTrue());
            left.removeAll(rank);
            shop.awaitChildren(join(left, List.of(key(held))));
            host.redeploy("compose");
            host.awaitIdle();
            assertThat(shop.children())
                    .hasSize(left.size() + 1)
                    .filteredOn(child -> child.metadata().deleting())
                    .extracting(Shop::key)
                    .containsExactly(key(held));
            shop.awaitPhase("Deleting");
            shop.release(held);
        }

        workspace.awaitGone(shop.root());
        shop.awaitChildren(List.of());
    }
}
