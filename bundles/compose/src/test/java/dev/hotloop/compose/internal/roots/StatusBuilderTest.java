package dev.hotloop.compose.internal.roots;

import static dev.hotloop.compose.internal.roots.Samples.bidder;
import static dev.hotloop.compose.internal.roots.Samples.json;
import static dev.hotloop.compose.internal.roots.Samples.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.ComponentView;
import dev.hotloop.contracts.kinds.ComponentStatus;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.RootStatus;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusBuilderTest {
    private static final Instant NOON = Instant.parse("2026-01-02T12:00:00Z");
    private static final String READY = "'ready':true,'observedGeneration':2";

    private final Map<String, ComponentView> children = new TreeMap<>();

    StatusBuilderTest() {
        child("Bidder/bidder", "", READY);
        child("GuestControlPlane/guest-kcp", "", READY);
        child("Pds/pds", "", READY);
        child("PolicyEngine/policy-engine", "", "'ready':true");
    }

    @Test
    void aRootIsReadyOnceItsComponentsAreWhateverItsExposuresSay() {
        child("Exposure/svc-pds-pds-local", "", "'ready':false");

        RootStatus status = status(bidder(""));

        assertThat(status.phase()).isEqualTo("Ready");
        assertThat(status.observedGeneration()).isEqualTo(3);
        assertThat(status.profile()).isEqualTo("dev-local");
        assertThat(status.componentSummary()).isEqualTo(new RootStatus.Summary(4, 4, 0, 0));
        assertThat(status.components()).hasSize(4).allMatch(RootStatus.ComponentEntry::ready);
        assertThat(status.conditions())
                .allMatch(each -> each.observedGeneration() == 3)
                .extracting(each -> each.type() + "=" + each.status() + "/" + each.reason())
                .containsExactly(
                        "ComponentsReady=True/Ready",
                        "ComponentSuspended=False/NotSuspended",
                        "Suspended=False/Active",
                        "ComponentOverridesValid=True/OverridesApplied",
                        "ComponentDrift=False/NoDrift");
    }

    @Test
    void readinessIsNotTrustedFromAChildThatIsBehindOrTerminating() {
        child("Pds/pds", "", "'ready':true,'observedGeneration':1");
        child("Bidder/bidder", ",'deletionTimestamp':'2026-01-02T11:00:00Z'", READY);
        children.remove("GuestControlPlane/guest-kcp");

        RootStatus status = status(bidder(""));

        assertThat(status.phase()).isEqualTo("Provisioning");
        assertThat(status.componentSummary()).isEqualTo(new RootStatus.Summary(4, 1, 0, 3));
        assertThat(condition(status, "ComponentsReady").message())
                .isEqualTo("Bidder/bidder; GuestControlPlane/guest-kcp; Pds/pds");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Pds/pds                    | 'ready':true,'observedGeneration':2         | Provisioning | 0
            Pds/pds                    | 'phase':'Suspended','observedGeneration':1  | Provisioning | 0
            Pds/pds                    | 'phase':'Suspended','observedGeneration':2  | Ready        | 1
            Bidder/bidder              | 'ready':true,'observedGeneration':2         | Ready        | 1
            Bidder/bidder              | 'ready':false,'observedGeneration':2        | Provisioning | 0
            PolicyEngine/policy-engine | 'ready':false                               | Ready        | 1
            """)
    void phaseAndConditionsAgreeOnWhenAChildIsSuspended(String key, String reported, String phase, int suspended) {
        child(key, "", reported);

        RootStatus status = status(bidder("'components':{'" + key + "':{'suspend':true}}"));

        assertThat(status.phase()).isEqualTo(phase);
        assertThat(condition(status, "ComponentsReady").isTrue()).isEqualTo(phase.equals("Ready"));
        assertThat(status.componentSummary().suspended()).isEqualTo(suspended);
        assertThat(condition(status, "ComponentSuspended").message()).isEqualTo(suspended == 1 ? key : "");
    }

    @Test
    void aSuspendedRootCountsOnlyWhatExists() {
        children.remove("Pds/pds");

        RootStatus status = status(bidder("'suspend':true"));

        assertThat(status.phase()).isEqualTo("Suspended");
        assertThat(status.componentSummary()).isEqualTo(new RootStatus.Summary(3, 2, 1, 0));
        assertThat(condition(status, "Suspended").reason()).isEqualTo("ParticipationSuspended");
    }

    @Test
    void listenersAreSortedAndComplete() {
        child(
                "Pds/pds",
                "",
                READY
                        + ",'endpoints':[{'name':'z','url':'u'},{'name':'a','url':'u','address':'h:1','protocol':'http'}]");
        child("Service/a-service", "", "'endpoints':[{'name':'endpoint-0'}]");

        assertThat(status(bidder("")).listeners())
                .containsExactly(
                        new RootStatus.Listener("a-service", "endpoint-0", "", ""),
                        new RootStatus.Listener("pds", "a", "http", "h:1"),
                        new RootStatus.Listener("pds", "z", "", "u"));
    }

    @Test
    void aFailedRootStillShowsItsChildrenAndItsDid() {
        child("Pds/pds", "", READY + ",'endpoints':[{'name':'http','url':'u'}]");
        MarketBidder root = bidder("'components':{'Relay':{}}")
                .withStatus(RootStatus.EMPTY.withDid("did:plc:x").withMarket(json("{'bids':1}")));

        RootStatus status = report(root, Map.of(), NOON).in("Failed", "bad");

        assertThat(status.components()).hasSize(4);
        assertThat(status.listeners()).hasSize(1);
        assertThat(status.did()).isEqualTo("did:plc:x");
        assertThat(status.market()).isNull();
        assertThat(status.componentSummary()).isEqualTo(new RootStatus.Summary(0, 0, 0, 0));
        assertThat(condition(status, "ComponentOverridesValid").reason()).isEqualTo("InvalidKey");
    }

    @Test
    void theLimitsConditionGoesWithTheLimits() {
        children.remove("Pds/pds");
        RootStatus limited =
                status(bidder("'components':{'Pds':{'limits':{'diskBytes':1}},'Bidder':{'restartPolicy':'Never'}}"));

        assertThat(condition(limited, "LimitsEnforced").reason()).isEqualTo("ComponentLimitsNotEnforced");
        assertThat(Json.tree(limited.componentOverrides()).toString())
                .isEqualTo(json("""
                        [{'component':'Bidder/bidder','generation':3,'restartPolicy':'Never','applied':true},
                         {'component':'Pds/pds','generation':3,'applied':false}]""").toString());
        assertThat(Conditions.find(status(bidder("").withStatus(limited)).conditions(), "LimitsEnforced"))
                .isEmpty();
    }

    @Test
    void theSameFactsGiveTheSameStatusLater() {
        RootStatus first = report(bidder(""), Map.of("Pds/pds", List.of("spec.serve")), NOON)
                .applied();
        RootStatus stored = Json.read(Json.bytes(first), RootStatus.class);

        RootStatus later = report(bidder("").withStatus(stored), Map.of(), NOON.plusSeconds(600))
                .applied();

        assertThat(later).isEqualTo(first);
        assertThat(condition(later, "ComponentDrift").message())
                .isEqualTo("Pds/pds: reverted spec.serve at 2026-01-02T12:00:00Z");
    }

    @Test
    void driftIsForgottenWithItsChildOrAfterAnHour() {
        RootStatus drifted = report(bidder(""), Map.of("Pds/pds", List.of("spec.serve")), NOON)
                .applied();

        RootStatus pruned = status(bidder("'identity':{'mode':'oauthQr'}").withStatus(drifted));
        RootStatus aged = report(bidder("").withStatus(drifted), Map.of(), NOON.plus(Drift.REMEMBERED))
                .applied();

        assertThat(condition(drifted, "ComponentDrift").reason()).isEqualTo("ChildEditReverted");
        assertThat(condition(pruned, "ComponentDrift").reason()).isEqualTo("NoDrift");
        assertThat(condition(aged, "ComponentDrift").reason()).isEqualTo("NoDrift");
    }

    private void child(String key, String moreMetadata, String status) {
        String[] parts = key.split("/");
        children.put(
                key,
                new ComponentView(
                        ComponentType.named(parts[0]).orElseThrow(),
                        "root:shop",
                        Json.read(json("{'name':'" + parts[1] + "','generation':2" + moreMetadata + "}"), Meta.class),
                        Json.read(json("{" + status + "}"), ComponentStatus.class)));
    }

    private RootStatus status(MarketBidder root) {
        return report(root, Map.of(), NOON).applied();
    }

    private StatusBuilder report(MarketBidder root, Map<String, List<String>> reverted, Instant now) {
        MarketIdentity.Status signedIn =
                MarketIdentity.Status.EMPTY.withPhase("Ready").withDid("did:plc:x");
        Plan plan = plan(new MarketBidderRecipe(), root, signedIn);
        return new StatusBuilder(root, plan, List.copyOf(children.values()), reverted, Optional.empty(), now);
    }

    private static Condition condition(RootStatus status, String type) {
        return Conditions.find(status.conditions(), type).orElseThrow();
    }
}
