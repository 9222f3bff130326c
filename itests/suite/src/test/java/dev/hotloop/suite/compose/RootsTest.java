package dev.hotloop.suite.compose;

import static dev.hotloop.suite.compose.Shop.BIDDER;
import static dev.hotloop.suite.compose.Shop.EVERYTHING;
import static dev.hotloop.suite.compose.Shop.PDS;
import static dev.hotloop.suite.compose.Shop.PDS_EXPOSURES;
import static dev.hotloop.suite.compose.Shop.POLICY;
import static dev.hotloop.suite.compose.Shop.WITHOUT_PDS;
import static dev.hotloop.suite.compose.Shop.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketRequester;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a root's author and the operator can ask for, and what they are told when it cannot be done. */
@Tag("full")
class RootsTest {
    @RegisterExtension
    static final Hotloop hotloop = Shop.host();

    @Test
    void aSecondRootSaysWhoHoldsItsNamesAndStartsWhenTheyAreFree(Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Shop buyer = Shop.of(workspace, Examples.sample("buyer", MarketRequester.class));

        buyer.awaitPhase("Provisioning", POLICY, "belongs to MarketBidder/corner-shop");
        assertThat(buyer.keys()).isEmpty();
        assertThat(shop.keys()).containsExactlyInAnyOrderElementsOf(EVERYTHING);

        workspace.delete(shop.root());
        buyer.awaitPhase("Ready");
        assertThat(buyer.keys())
                .containsExactlyInAnyOrderElementsOf(join(
                        PDS_EXPOSURES,
                        List.of("Vault/requester", "MarketIdentity/requester", "Requester/requester", POLICY, PDS),
                        List.of("Service/svc-requester-requester", "Exposure/svc-requester-requester-ingress")));
    }

    @Test
    void aBadSpecIsExplainedAndChangesNoChild(Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Untyped pds = shop.child(PDS);

        shop.change("{\"identity\": {\"mode\": \"pdsAccount\"}}");
        shop.awaitPhase("Failed", "pdsUrl");

        shop.change("{\"identity\": {\"mode\": \"localRepo\"}, \"components\": {\"Relay\": {\"suspend\": true}}}");
        assertThat(Conditions.find(shop.awaitPhase("Failed").conditions(), "ComponentOverridesValid"))
                .map(Condition::reason)
                .hasValue("InvalidKey");

        shop.change("""
                {"components": {"Relay": null, "Pds": {"settings": {"pds": {"mode": "Sideways"}}}}}""");
        shop.awaitPhase("Provisioning", "Sideways");
        assertThat(shop.keys()).containsExactlyInAnyOrderElementsOf(EVERYTHING);
        assertThat(shop.child(PDS).metadata().generation())
                .isEqualTo(pds.metadata().generation());

        shop.change("{\"components\": null}");
        shop.awaitPhase("Ready");
    }

    @Test
    void aRootFollowsItsComponentsAndWhileSuspendedCreatesNone(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);

        workspace.patch(shop.child(PDS), "{\"metadata\": {\"annotations\": {\"simulator.hotloop.dev/fail\": \"\"}}}");
        shop.awaitPhase("Provisioning", PDS);

        shop.change("{\"suspend\": true}");
        shop.awaitPhase("Suspended");
        assertThat(shop.child(BIDDER).spec().path("suspendParticipation").asBoolean())
                .isTrue();
        workspace.delete(shop.child(PDS));
        shop.awaitStatus(status -> assertThat(status.components()).hasSize(3));
        host.awaitIdle();
        assertThat(shop.keys()).doesNotContain(PDS);

        shop.change("{\"suspend\": false, \"components\": {\"Pds\": {\"suspend\": true}}}");
        assertThat(shop.awaitPhase("Ready").componentSummary()).isEqualTo(new RootStatus.Summary(4, 3, 1, 0));
        assertThat(shop.child(BIDDER).spec().has("suspendParticipation")).isFalse();
    }

    @Test
    void whatHappensWhileComposeIsDisabledIsDoneAfterwards(Host host, Workspace one, Workspace two) {
        Shop changed = Shop.open(one);
        Shop deleted = Shop.open(two);

        host.disable("compose");
        changed.change("{\"identity\": {\"mode\": \"oauthQr\"}}");
        two.delete(deleted.root());
        host.redeploy("compose");
        assertThat(changed.keys()).hasSameSizeAs(EVERYTHING);
        assertThat(deleted.keys()).hasSameSizeAs(EVERYTHING);
        host.enable("compose");

        changed.awaitChildren(WITHOUT_PDS);
        two.awaitGone(deleted.root());
    }

    @Test
    void orphanedChildrenStayAndANewRootTakesThemBack(Workspace workspace) {
        Shop shop = Shop.open(workspace);
        List<String> uids =
                shop.children().stream().map(child -> child.metadata().uid()).toList();

        workspace.request(
                "DELETE",
                "/apis/socialweb.computer/v1alpha1/marketbidders/corner-shop",
                Json.object().put("propagationPolicy", "Orphan"));
        workspace.awaitGone(shop.root());

        assertThat(Shop.open(workspace).children())
                .extracting(child -> child.metadata().uid())
                .isEqualTo(uids);
    }

    @Test
    void theLongestNameServesAndOthersPartsOfTheStatusStay(Workspace workspace) {
        Shop shop = Shop.of(
                workspace, Examples.sample("shop", MarketBidder.class).withMetadata(Meta.named("n".repeat(253))));
        shop.awaitPhase("Ready");
        workspace.applyStatus(shop.root(), Map.of("market", Map.of("bids", 3)), "bidder");

        shop.change("{\"identity\": {\"mode\": \"oauthQr\"}}");
        shop.awaitChildren(WITHOUT_PDS);
        assertThat(shop.awaitPhase("Ready").market().path("bids").asInt()).isEqualTo(3);
    }

    @Test
    void componentsFromTheFirstReleaseKeepTheirStateDirAndTheirRootsSayThatItIsShared(
            Host host, Workspace one, Workspace two) {
        String flat = "/var/lib/socialweb/components/Pds-pds";
        host.configure("hotloop.compose", Map.of("stateRoot", "/var/lib/socialweb"));
        List<Shop> shops = List.of(Shop.open(one), Shop.open(two));
        host.stop("compose");
        for (Shop shop : shops) {
            // Release 0.1.0 wrote this value, with an update under compose's own manager.
            Untyped pds = shop.child(PDS);
            pds.json().withObjectProperty("spec").put("stateDir", flat);
            shop.workspace()
                    .request(
                            "PUT",
                            "/apis/socialweb.computer/v1alpha1/pds/pds?fieldManager=socialweb.computer/marketbidder",
                            pds.json());
        }

        host.start("compose");

        for (Shop shop : shops) {
            shop.awaitStatus(status -> assertThat(Conditions.isTrue(status.conditions(), "StateDirShared"))
                    .isTrue());
            assertThat(shop.child(PDS).spec().path("stateDir").asString()).isEqualTo(flat);
        }
        one.delete(shops.get(0).root());
        Shop left = shops.get(1);
        left.awaitStatus(status -> assertThat(Conditions.find(status.conditions(), "StateDirShared"))
                .map(Condition::reason)
                .hasValue("DirectoryKept"));
        Untyped pds = left.child(PDS);
        two.delete(pds);
        Untyped again = left.await(
                PDS,
                each -> assertThat(each.metadata().uid())
                        .isNotEqualTo(pds.metadata().uid()));
        assertThat(again.spec().path("stateDir").asString()).isEqualTo(flat);
    }

    @Test
    void suspendReachesTheBidderWhileTheIdentityHasFailed(Workspace workspace) {
        Shop shop = Shop.open(workspace);
        Untyped bidder = shop.child(BIDDER);
        String fail = "{\"metadata\": {\"annotations\": {\"simulator.hotloop.dev/fail\": %s}}}";
        workspace.patch(shop.child("MarketIdentity/bidder"), fail.formatted("\"\""));
        shop.awaitPhase("Failed", "MarketIdentity");

        shop.change("{\"suspend\": true}");
        shop.await(
                BIDDER,
                each -> assertThat(each.spec().has("suspendParticipation")).isTrue());

        shop.change("{\"suspend\": false}");
        workspace.patch(shop.child("MarketIdentity/bidder"), fail.formatted("null"));
        shop.awaitPhase("Ready");
        assertThat(shop.child(BIDDER).spec()).isEqualTo(bidder.spec());
        assertThat(shop.eventsOn(bidder)).isEmpty();
    }

    @Test
    void settingsTakeEffectAtOnce(Host host, Workspace workspace) {
        Shop shop = Shop.open(workspace);

        host.configure("hotloop.compose", Map.of("stateRoot", "/srv", "exemptKeys", new String[] {"Pds.restartedAt"}));
        Untyped pds = shop.await(
                PDS,
                each -> assertThat(each.spec().path("stateDir").asString())
                        .isEqualTo("/srv/workspaces/" + workspace.cluster() + "/components/Pds-pds"));
        workspace.patch(pds, "{\"spec\": {\"restartedAt\": \"2030-01-01T00:00:00Z\", \"suspend\": true}}");

        Untyped reverted =
                shop.await(PDS, each -> assertThat(each.spec().has("suspend")).isFalse());
        assertThat(reverted.spec().path("restartedAt").asString()).isEqualTo("2030-01-01T00:00:00Z");
    }
}
