package dev.hotloop.compose.internal.roots;

import static dev.hotloop.compose.internal.roots.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RootPassTest {
    private static final String BIDDER = "Bidder/bidder";

    @Test
    void aRootWithoutAPolicyGetsTheVouchingOneOfItsRole() {
        assertThat(Tenant.bidder("").settle().specOf(BIDDER).get("policy")).isEqualTo(json("'bidder-tangled-vouch'"));
        assertThat(Tenant.requester("").settle().specOf("Requester/requester").get("policy"))
                .isEqualTo(json("'requester-tangled-vouch'"));
        assertThat(Tenant.bidder("'policy':'open'").settle().specOf(BIDDER).get("policy"))
                .isEqualTo(json("'open'"));
    }

    @Test
    void aDidThatIsReportedDuringTheFirstPassLeavesTheSecondNothingToChange() {
        Tenant<?> shop = Tenant.bidder("");
        shop.workspace.onCreate = key -> {
            if (key.equals("Pds/pds")) {
                shop.workspace.setStatus("MarketIdentity/bidder", json("{'phase':'Ready','did':'did:plc:x'}"));
            }
        };

        shop.pass();

        assertThat(shop.specOf(BIDDER).at("/identity/did").asString()).isEqualTo("did:plc:x");
        var specs = shop.workspace.all().stream().map(child -> child.spec()).toList();
        shop.pass();
        assertThat(shop.workspace.all().stream().map(child -> child.spec())).isEqualTo(specs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                           | Provisioning | to sign in
            'phase':'AwaitingScan','did':'did:plc:x'     | Provisioning | AwaitingScan
            'phase':'Ready'                              | Provisioning | DID
            'phase':'SessionExpired','did':'did:plc:x'   | Failed       | Sign in again
            """)
    void aRootIsNotReadyUntilItsIdentityIsSignedInWithADid(String identity, String phase, String words) {
        Tenant<?> shop = Tenant.bidder("").settle(identity);

        assertThat(shop.status().phase()).isEqualTo(phase);
        assertThat(shop.status().message()).contains(words);
        assertThat(shop.settle().status().phase()).isEqualTo("Ready");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Failed", "SessionExpired"})
    void suspendReachesTheBidderOfAFailedIdentityAndChangesNothingElse(String phase) {
        Tenant<?> shop = Tenant.bidder("").settle();
        var before = shop.specOf(BIDDER);
        shop.workspace.setStatus("MarketIdentity/bidder", json("{'phase':'" + phase + "'}"));

        shop.spec("'suspend':true,'operator':'new'");
        shop.pass();

        assertThat(shop.status().phase()).isEqualTo("Failed");
        assertThat(shop.specOf(BIDDER).get("suspendParticipation")).isEqualTo(json("true"));

        shop.spec("'operator':'new'");
        shop.pass();
        assertThat(shop.specOf(BIDDER)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'network':null", "'components':{'Relay':{}}"})
    void suspendReachesTheRequesterOfAnInvalidRoot(String fault) {
        Tenant<?> buyer = Tenant.requester("").settle();

        buyer.spec("'suspend':true," + fault);
        buyer.pass();

        assertThat(buyer.status().phase()).isEqualTo("Failed");
        assertThat(buyer.specOf("Requester/requester").get("suspendParticipation"))
                .isEqualTo(json("true"));
    }

    @Test
    void suspendLeavesSomeoneElsesBidderAlone() {
        Tenant<?> shop = Tenant.bidder("'suspend':true");
        shop.workspace.put(Bidder.of(Meta.named("bidder"), Bidder.Spec.EMPTY));

        shop.pass();

        assertThat(shop.specOf(BIDDER).has("suspendParticipation")).isFalse();
    }

    @Test
    void fieldsThatAChildHasArePassedOn() {
        Tenant<?> shop = Tenant.bidder("""
                'computeKinds':['vm'],'comms':{'irc':true},'kcp':{'grantSyncSeconds':5},'association':'Skip',
                'identity':{'did':'did:plc:me','sessionRef':{'mount':'kv','path':'s'}}""").settle();

        assertThat(shop.specOf(BIDDER).get("computeKinds")).isEqualTo(json("['vm']"));
        assertThat(shop.specOf(BIDDER).get("comms")).isEqualTo(json("{'irc':true}"));
        assertThat(shop.specOf("GuestControlPlane/guest-kcp").get("grantSyncSeconds"))
                .isEqualTo(json("5"));
        assertThat(shop.specOf("MarketIdentity/bidder")).isEqualTo(json("""
                {'mode':'localRepo','did':'did:plc:me','association':'Skip','sessionRef':{'mount':'kv','path':'s'}}"""));
        assertThat(shop.condition("FieldsIgnored")).isEmpty();
        assertThat(Tenant.requester("'comms':{'irc':true}")
                        .settle()
                        .specOf("Requester/requester")
                        .get("comms"))
                .isEqualTo(json("{'irc':true}"));
    }

    @Test
    void fieldsThatNoChildHasAreNamedUntilTheyAreRemoved() {
        Tenant<?> shop = Tenant.bidder("""
                'guestNetwork':{},'firecracker':{},'options':{},'quota':{},'ingress':{},'signingKeyRotation':{},
                'kcp':{'role':'r','port':1},'association':{'x':1},'identity':{'scopes':[]},
                'components':{'Pds':{'ingress':{}}}""").settle();
        Tenant<?> buyer = Tenant.requester("'secretsFallback':{},'peer':{},'atircParentRef':{},'requesterIngress':{}")
                .settle();

        assertThat(shop.status().phase()).isEqualTo("Ready");
        assertThat(shop.condition("FieldsIgnored").map(Condition::message))
                .hasValue("These fields have no effect: spec.association, spec.components[Pds].ingress,"
                        + " spec.firecracker, spec.guestNetwork, spec.identity.scopes, spec.ingress, spec.kcp.port,"
                        + " spec.options, spec.quota, spec.signingKeyRotation.");
        assertThat(buyer.condition("FieldsIgnored").map(Condition::message))
                .hasValue("These fields have no effect: spec.atircParentRef, spec.peer, spec.requesterIngress,"
                        + " spec.secretsFallback.");

        shop.spec("");
        shop.pass();
        assertThat(shop.condition("FieldsIgnored")).isEmpty();
    }

    @Test
    void aRefusedRootIsCheckedNoMoreOftenThanASettledOne() {
        Tenant<?> shop = Tenant.bidder("");
        shop.workspace.put(Bidder.of(Meta.named("bidder"), Bidder.Spec.EMPTY));

        assertThat(((Result.Waiting) shop.pass()).recheck()).isEqualTo(Duration.ofMinutes(10));
    }
}
