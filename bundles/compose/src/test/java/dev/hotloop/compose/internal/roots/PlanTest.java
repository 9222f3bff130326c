package dev.hotloop.compose.internal.roots;

import static dev.hotloop.compose.internal.roots.Samples.NETWORK;
import static dev.hotloop.compose.internal.roots.Samples.bidder;
import static dev.hotloop.compose.internal.roots.Samples.json;
import static dev.hotloop.compose.internal.roots.Samples.plan;
import static dev.hotloop.compose.internal.roots.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.compose.internal.recipes.MarketBidderRecipe;
import dev.hotloop.compose.internal.recipes.MarketRequesterRecipe;
import dev.hotloop.contracts.compose.ComponentType;
import dev.hotloop.contracts.compose.Desired;
import dev.hotloop.contracts.compose.Recipe;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.MarketRequester;
import dev.hotloop.contracts.kinds.Plc;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Untyped;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
    @Test
    void aLocalBidderHasElevenChildrenInOrder() {
        assertThat(keys(plan(bidder(""))))
                .containsExactly(
                        "Pds/pds",
                        "PolicyEngine/policy-engine",
                        "GuestControlPlane/guest-kcp",
                        "Bidder/bidder",
                        "Service/svc-bidder-bidder",
                        "Exposure/svc-bidder-bidder-ingress",
                        "Service/svc-guestcontrolplane-guest-kcp",
                        "Exposure/svc-guestcontrolplane-guest-kcp-ingress",
                        "Service/svc-pds-pds",
                        "Exposure/svc-pds-pds-local",
                        "Exposure/svc-pds-pds-ingress");
    }

    @Test
    void aLocalRequesterHasEightChildrenInOrder() {
        MarketRequester root = Samples.root(MarketRequester.class, "'bidderDids':['did:plc:a'],'suspend':true");
        Plan plan = plan(new MarketRequesterRecipe(), root, MarketIdentity.Status.EMPTY);

        assertThat(keys(plan))
                .containsExactly(
                        "PolicyEngine/policy-engine",
                        "Pds/pds",
                        "Requester/requester",
                        "Service/svc-requester-requester",
                        "Exposure/svc-requester-requester-ingress",
                        "Service/svc-pds-pds",
                        "Exposure/svc-pds-pds-local",
                        "Exposure/svc-pds-pds-ingress");
        assertThat(spec(plan, "Requester/requester")).isEqualTo(json("""
                {'restartPolicy':'Always','stateDir':'/state/components/Requester-requester','network':%s,
                 'vaultRef':{'kind':'OpenBaoServer','name':'requester'},'hostnames':['shop.example'],
                 'identity':{'marketIdentityRef':{'kind':'MarketIdentity','name':'requester'},'handle':'shop.example'},
                 'pdsRef':{'kind':'Pds','name':'pds'},'policyEngineRef':{'kind':'PolicyEngine','name':'policy-engine'},
                 'bidderDIDs':['did:plc:a'],'suspendParticipation':true,'policy':'requester-tangled-vouch'}""".formatted(NETWORK)));
    }

    @Test
    void theChildrenOfABidderSayWhatTheWireContractAsks() {
        Plan plan = plan(bidder("'operator':'did:plc:op'"));

        assertThat(spec(plan, "Pds/pds")).isEqualTo(json("""
                {'restartPolicy':'Always','stateDir':'/state/components/Pds-pds','network':%s,
                 'vaultRef':{'kind':'OpenBaoServer','name':'bidder'},'hostnames':['shop.example'],
                 'mode':'Full','plcURL':'https://plc.example','identity':{'handle':'shop.example'}}""".formatted(NETWORK)));
        assertThat(spec(plan, "PolicyEngine/policy-engine"))
                .isEqualTo(json("{'bundledActionsEnabled':true,'limits':{},'trust':{},'cache':{}}"));
        assertThat(spec(plan, "Bidder/bidder").get("policy")).isEqualTo(json("'bidder-tangled-vouch'"));
        assertThat(spec(plan, "Bidder/bidder").get("operator")).isEqualTo(json("'did:plc:op'"));
        assertThat(spec(plan, "Service/svc-bidder-bidder")).isEqualTo(json("""
                {'targetRef':{'workspace':'root:shop','kind':'Bidder','name':'bidder'},
                 'protocol':'http','handler':'market','auth':{}}"""));
        assertThat(spec(plan, "Exposure/svc-pds-pds-local"))
                .isEqualTo(json("{'serviceRef':'svc-pds-pds','mode':'local','tls':{},'auth':{}}"));
        assertThat(spec(plan, "Exposure/svc-pds-pds-ingress")).isEqualTo(json("""
                {'serviceRef':'svc-pds-pds','mode':'ingress','path':'/','tls':{'enabled':true},'auth':{},
                 'hostname':'shop.example','ingressRef':'dispatcher','ingressAddress':'ingress.example'}"""));
        assertThat(((Plan.Valid) plan).support())
                .extracting(Untyped::spec)
                .containsExactly(
                        json("{'backendRef':{'group':'socialweb.computer','kind':'OpenBaoServer','name':'bidder'}}"),
                        json("{'mode':'localRepo','handle':'shop.example'}"));
    }

    @Test
    void anAccountElsewhereNeedsNoPdsAndTakesItsHandleFromTheIdentity() {
        Plan plan = plan(
                new MarketBidderRecipe(),
                bidder("'identity':{'mode':'oauthQr'},'network':null"),
                MarketIdentity.Status.EMPTY.withDid("did:plc:x").withHandle("found.example"));

        assertThat(keys(plan)).hasSize(7).noneMatch(key -> key.contains("pds"));
        assertThat(spec(plan, "GuestControlPlane/guest-kcp")).isEqualTo(json("""
                {'restartPolicy':'Always','stateDir':'/state/components/GuestControlPlane-guest-kcp',
                 'vaultRef':{'kind':'OpenBaoServer','name':'bidder'},'hostnames':['found.example'],
                 'identity':{'marketIdentityRef':{'kind':'MarketIdentity','name':'bidder'},
                             'did':'did:plc:x','handle':'found.example'}}"""));
        assertThat(spec(plan, "Exposure/svc-bidder-bidder-ingress").has("ingressRef"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'identity':{'mode':'oauthSessionProxy'} | Use one of localRepo
            'network':null                          | Set spec.network.plcDirectoryUrl
            'identity':{'mode':'pdsAccount'}        | Set spec.identity.pdsUrl
            """)
    void anInvalidSpecIsToldItsRemedy(String fields, String remedy) {
        assertThat(plan(bidder(fields)))
                .isInstanceOfSatisfying(
                        Plan.Invalid.class,
                        invalid -> assertThat(invalid.problem()).contains(remedy));
    }

    @Test
    void aRootWithoutASpecIsInvalid() {
        assertThat(plan(new MarketBidder(Meta.named("bare"), null, null))).isInstanceOf(Plan.Invalid.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '':{}                                          | InvalidKey
            'Pds/':{}                                      | InvalidKey
            'Pds/other':{}                                 | InvalidKey
            'Relay':{}                                     | InvalidKey
            'Service/svc-pds-pds':{}                       | InvalidKey
            'Pds':{'settings':{'bidder':{}}}               | SettingsMismatch
            'Pds':{'settings':{'pds':7}}                   | InvalidValue
            'Pds':{'settings':[1]}                         | InvalidValue
            'Pds':{'comms':{}}                             | InvalidValue
            'PolicyEngine':{'restartPolicy':'Never'}       | InvalidValue
            'PolicyEngine':{'limits':{}}                   | InvalidValue
            'PolicyEngine':{'serviceAuth':{}}              | InvalidValue
            'Relay':{},'Bidder':{'settings':{'pds':{}}}    | SettingsMismatch
            """)
    void theFirstBadOverrideIsNamed(String entries, String reason) {
        assertThat(plan(bidder("'components':{" + entries + "}")))
                .isInstanceOfSatisfying(Plan.BadOverride.class, bad -> {
                    assertThat(bad.reason()).isEqualTo(reason);
                    assertThat(bad.problem()).startsWith("spec.components[");
                });
    }

    @Test
    void aBareKindMustNameOneComponent() {
        Recipe<MarketBidder> twoRelays = recipe(List.of(), relay("a"), relay("b"));

        assertThat(plan(twoRelays, bidder("'components':{'Relay':{}}"), MarketIdentity.Status.EMPTY))
                .isEqualTo(new Plan.BadOverride(
                        "AmbiguousKey",
                        "spec.components[Relay]: several components are of this kind. Use one of Relay/a, Relay/b."));
    }

    @Test
    void theExactKeyReplacesTheBareKind() {
        Plan plan = plan(bidder("'components':{'Pds/pds':{'restartPolicy':'Never'},'Pds':{'suspend':true}}"));

        assertThat(spec(plan, "Pds/pds").get("restartPolicy")).isEqualTo(json("'Never'"));
        assertThat(spec(plan, "Pds/pds").has("suspend")).isFalse();
    }

    @Test
    void suspendingABidderOnlyTakesItOffTheMarket() {
        Plan plan = plan(bidder(
                "'components':{'Bidder':{'suspend':true},'Pds':{'suspend':true},'PolicyEngine':{'suspend':false}}"));

        assertThat(spec(plan, "Bidder/bidder").propertyNames())
                .contains("suspendParticipation")
                .doesNotContain("suspend");
        assertThat(spec(plan, "Pds/pds").get("suspend")).isEqualTo(json("true"));
        assertThat(spec(plan, "PolicyEngine/policy-engine").has("suspend")).isFalse();
    }

    @Test
    void settingsAreMergedLastAndDeeply() {
        var spec = spec(plan(bidder("""
                'components':{'Bidder':{
                  'restartPolicy':'Never','limits':{'cpuMillicores':500},'comms':{'a':1},'ingress':{'x':1},
                  'serviceAuth':{'hostname':'h'},
                  'settings':{'bidder':{'limits':{'diskBytes':9},'hostnames':['other'],'policy':null,
                                        'serve':{'port':80,'host':null}}}}}""")), "Bidder/bidder");

        assertThat(spec.get("restartPolicy")).isEqualTo(json("'Never'"));
        assertThat(spec.get("limits")).isEqualTo(json("{'cpuMillicores':500,'diskBytes':9}"));
        assertThat(spec.get("comms")).isEqualTo(json("{'a':1}"));
        assertThat(spec.get("serviceAuth")).isEqualTo(json("{'hostname':'h'}"));
        assertThat(spec.get("hostnames")).isEqualTo(json("['other']"));
        assertThat(spec.get("policy")).isEqualTo(json("'bidder-tangled-vouch'"));
        assertThat(spec.get("serve")).isEqualTo(json("{'port':80}"));
        assertThat(spec.has("ingress")).isFalse();
    }

    @Test
    void aRecipeThatBreaksItsContractIsTold() {
        assertThatThrownBy(
                        () -> plan(recipe(List.of(), relay("a"), relay("a")), bidder(""), MarketIdentity.Status.EMPTY))
                .hasMessageContaining("Relay/a is listed twice");
        List<Resource> support = List.of(Plc.of(Meta.named("p"), Plc.Spec.EMPTY));
        assertThatThrownBy(() -> plan(recipe(support), bidder(""), MarketIdentity.Status.EMPTY))
                .hasMessageContaining("cannot be a support object");
    }

    @Test
    void onlyAMapGivesAnEmptySpec() {
        assertThat(Desired.of(ComponentType.PLC, "p", null).spec()).isNull();
        assertThat(Desired.of(ComponentType.PLC, "p", Plc.Spec.EMPTY).spec()).isNull();
        assertThat(Desired.of(ComponentType.PLC, "p", Map.of()).spec()).isEqualTo(json("{}"));
        assertThatThrownBy(() -> Desired.of(ComponentType.PLC, "p", "text")).hasMessageContaining("Plc/p");
    }

    private static List<String> keys(Plan plan) {
        return ((Plan.Valid) plan).components().stream().map(Desired::key).toList();
    }

    private static Desired relay(String name) {
        return Desired.of(ComponentType.RELAY, name, null);
    }

    private static Recipe<MarketBidder> recipe(List<Resource> support, Desired... components) {
        return new Recipe<>() {
            @Override
            public Class<MarketBidder> kind() {
                return MarketBidder.class;
            }

            @Override
            public List<Resource> support(MarketBidder root) {
                return support;
            }

            @Override
            public List<Desired> components(MarketBidder root, Context context) {
                return List.of(components);
            }
        };
    }
}
