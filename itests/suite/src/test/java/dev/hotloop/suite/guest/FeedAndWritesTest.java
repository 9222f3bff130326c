package dev.hotloop.suite.guest;

import static dev.hotloop.suite.guest.Plane.event;
import static dev.hotloop.suite.guest.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.guest.EventStream;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.FieldManagers;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.GuestIdentityGrant;
import dev.hotloop.contracts.kinds.IdentityMode;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

@Timeout(300)
class FeedAndWritesTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with(Plane.BUNDLE)
            .exports(
                    Exports.APPLICATIONS,
                    Exports.COMPUTE_VMS,
                    Exports.MARKET_IDENTITIES,
                    Exports.HOST_PROCESSES,
                    Exports.EXPOSURES);

    private static final ComputeVM.HostKey KEY = ComputeVM.HostKey.of("ssh-ed25519", "AAAA");

    private static Workspace shop;

    @BeforeAll
    static void share(Workspace workspace) {
        shop = workspace;
    }

    @Test
    void theFeedFollowsEachOfItsSources() {
        ComponentIdentity me = ComponentIdentity.EMPTY.withMarketIdentityRef(ObjectRef.of("MarketIdentity", "me"));
        Plane plane = new Plane(hotloop.host(), shop, GuestControlPlane.Spec.EMPTY.withIdentity(me));

        shop.patchStatus(
                shop.create(MarketIdentity.of(Meta.named("me"), MarketIdentity.Spec.of(IdentityMode.LOCAL_REPO))),
                "{\"status\":{\"did\":\"did:plc:me\"}}");
        plane.awaitInputs(inputs -> assertThat(inputs.did()).isEqualTo("did:plc:me"));

        String ingress = "svc-guestcontrolplane-" + plane.target.name() + "-ingress";
        shop.patchStatus(
                shop.create(Exposure.of(Meta.named(ingress), Exposure.Spec.of("service", Exposure.Mode.INGRESS))),
                "{\"status\":{\"address\":\"https://plane.example\"}}");
        plane.awaitInputs(inputs -> assertThat(inputs.issuer()).isEqualTo("https://plane.example"));

        OpenBaoServer vault = shop.create(OpenBaoServer.of(Meta.named("bidder"), OpenBaoServer.Spec.EMPTY));
        OpenBaoServer.Status status = OpenBaoServer.Status.of(true, false).withSync(Json.parse("{\"opaque\":[1]}"));
        shop.applyStatus(vault, status);
        plane.awaitInputs(inputs -> assertThat(inputs.openBao()).contains(status));
        shop.delete(vault);
        plane.awaitInputs(inputs -> assertThat(inputs.openBao()).isEmpty());

        GuestIdentityGrant grant = shop.create(grantFor(plane.vm(), "fed"));
        plane.awaitInputs(inputs ->
                assertThat(inputs.grants()).extracting(GuestIdentityGrant::name).contains(grant.name()));
        assertThat(plane.source.inputs()).isEqualTo(plane.heard.get(plane.heard.size() - 1));
        assertThat(shop.get(GuestControlPlane.class, plane.target.name())).contains(plane.object);
    }

    @Test
    void aChangeCostsNoRequestAndANewResourceVersionAloneIsNoChange() {
        Plane plane = new Plane(hotloop.host(), shop);
        ComputeVM vm = plane.vm();
        AtomicInteger requests = new AtomicInteger();
        hotloop.host().register(Observer.class, new Observer.Inline() {
            @Override
            public void requested(String method, String host, int status, Duration took) {
                requests.incrementAndGet();
            }
        });
        int before = plane.heard.size();

        int changes = 8;
        for (int i = 0; i < changes; i++) {
            String message = "change " + i;
            shop.patchStatus(vm, "{\"status\":{\"message\":\"" + message + "\"}}");
            plane.awaitInputs(inputs -> assertThat(inputs.computeVMs())
                    .anyMatch(each -> message.equals(each.statusOrEmpty().message())));
            long reconciles = hotloop.host().controller(Plane.BUNDLE).reconciles();
            // A further owner of an unchanged field shows only in managedFields and resourceVersion.
            shop.applyStatus(vm, Map.of("message", message), "manager-" + i);
            eventually(() -> assertThat(hotloop.host().controller(Plane.BUNDLE).reconciles())
                    .isGreaterThan(reconciles));
            hotloop.host().awaitIdle();
        }

        assertThat(plane.heard).hasSize(before + changes);
        assertThat(requests).as("at most the odd renewed watch").hasValueLessThan(changes);
    }

    @Test
    void aWorkspaceWithoutTheVmApiHasAnEmptyFeed() {
        Workspace bare = hotloop.workspace();
        bare.request("DELETE", "/apis/apis.kcp.io/v1alpha2/apibindings/" + Exports.COMPUTE_VMS, null);
        eventually(() -> assertThatThrownBy(() ->
                        bare.request("GET", "/apis/apis.kcp.io/v1alpha2/apibindings/" + Exports.COMPUTE_VMS, null))
                .isInstanceOf(ApiException.NotFound.class));

        assertThat(new Plane(hotloop.host(), bare).source.inputs())
                .hasValueSatisfying(inputs -> assertThat(inputs.computeVMs()).isEmpty());
    }

    @Test
    void reportsAddUpAndTouchNothingElse() {
        Plane plane = new Plane(hotloop.host(), shop);
        ComputeVM vm = plane.vm();
        shop.applyStatus(
                vm,
                Json.parse("{\"phase\":\"Running\",\"market\":{\"published\":{\"onNetworkUri\":\"at://x\"}}}"),
                FieldManagers.BIDDER);
        ComputeVM.ReportedNetwork one = ComputeVM.ReportedNetwork.of("one", "1");
        ComputeVM.ReportedNetwork two = ComputeVM.ReportedNetwork.of("two", "2");

        plane.guests.recordGuest(
                VmId.of(vm), ComputeVM.Guest.EMPTY.withHostKeys(List.of(KEY)).withNetworks(List.of(one)));
        plane.guests.recordGuest(
                VmId.of(vm), ComputeVM.Guest.EMPTY.withAddress("192.0.2.1").withNetworks(List.of(two)));

        ComputeVM.Status status =
                shop.get(ComputeVM.class, vm.name()).orElseThrow().status();
        assertThat(status.market().guest())
                .isEqualTo(new ComputeVM.Guest("192.0.2.1", null, List.of(KEY), List.of(one, two)));
        assertThat(status.market().published().onNetworkUri()).isEqualTo("at://x");
        assertThat(status.phase()).isEqualTo("Running");
        JsonNode owned = fieldsOfThePlane("computevms", vm.name());
        assertThat(owned.propertyNames()).containsExactly("f:status");
        assertThat(owned.path("f:status").propertyNames()).containsExactly("f:market");
        assertThat(owned.path("f:status").path("f:market").propertyNames()).containsExactly("f:guest");

        plane.guests.editGuest(VmId.of(vm), guest -> guest.withNetworks(List.of()));
        assertThat(shop.get(ComputeVM.class, vm.name())
                        .orElseThrow()
                        .status()
                        .market()
                        .guest()
                        .networks())
                .isEmpty();
    }

    @Test
    void aReportNeitherRevivesItsVmNorReachesASuccessor() {
        Plane plane = new Plane(hotloop.host(), shop);
        ComputeVM first = plane.vm();
        ComputeVM.Guest report = ComputeVM.Guest.EMPTY.withAddress("192.0.2.1");
        shop.delete(first);
        assertThatThrownBy(() -> plane.guests.recordGuest(VmId.of(first), report))
                .isInstanceOf(ApiException.NotFound.class);

        ComputeVM second = plane.vm(first.name());

        assertThatThrownBy(() -> plane.guests.recordGuest(VmId.of(first), report))
                .isInstanceOf(ApiException.NotFound.class);
        assertThat(shop.get(ComputeVM.class, second.name())).contains(second);
    }

    @Test
    void aGrantKeepsItsLabelsAndOwnersAndStaysDeleted() {
        Plane plane = new Plane(hotloop.host(), shop);
        ComputeVM vm = plane.vm();
        GuestIdentityGrant bare = grantFor(vm, "kept");
        Meta full = bare.metadata().withLabel("a", "b").withOwner(Owner.of(vm));

        plane.grants.apply(bare.withMetadata(full.withAnnotation("dropped", "x").withFinalizer("example.com/dropped")));
        GuestIdentityGrant stored = plane.grants.apply(bare.withSpec(bare.spec().withScopes(List.of("ssh"))));

        assertThat(stored.spec().scopes()).containsExactly("ssh");
        assertThat(stored.metadata().labels()).containsEntry("a", "b");
        assertThat(stored.metadata().ownerReferences()).containsExactly(Owner.of(vm));
        assertThat(stored.metadata().annotations()).doesNotContainKey("dropped");
        assertThat(stored.metadata().finalizers()).isEmpty();
        assertThat(fieldsOfThePlane("guestidentitygrants", "kept").propertyNames())
                .containsExactly("f:metadata", "f:spec");

        List.of(" kept ", "kept", " ").forEach(plane.grants::delete);
        assertThatThrownBy(() -> plane.grants.apply(stored)).isInstanceOf(ApiException.NotFound.class);
        assertThat(shop.get(GuestIdentityGrant.class, "kept")).isEmpty();
    }

    @Test
    void theBiddersGrantCanBeUpdatedButNotDeleted() {
        Plane plane = new Plane(hotloop.host(), shop);
        GuestIdentityGrant theirs = shop.apply(grantFor(plane.vm(), "theirs"), FieldManagers.BIDDER);
        plane.grants.apply(theirs.withSpec(theirs.spec().withApi("changed")));

        assertThatThrownBy(() -> plane.grants.delete("theirs"))
                .isInstanceOf(ApiException.Conflict.class)
                .hasMessageContaining(FieldManagers.BIDDER);
        assertThat(shop.get(GuestIdentityGrant.class, "theirs")
                        .orElseThrow()
                        .spec()
                        .api())
                .isEqualTo("changed");
    }

    @Test
    void aDeletedVmEndsItsStreamAndItsSuccessorStartsEmpty() throws InterruptedException {
        Plane plane = new Plane(hotloop.host(), shop);
        ComputeVM first = plane.vm();
        plane.hub.open();
        plane.events.append(VmId.of(first), event(1));
        EventStream stream = plane.hub.subscribe(VmId.of(first));
        plane.hub.retain(List.of());
        assertThat(stream.next().seq()).isEqualTo(1);

        shop.delete(first);
        plane.hub.retain(List.of());

        assertThatThrownBy(stream::next).isInstanceOf(HubException.Gone.class);
        assertThat(plane.hub.subscribe(VmId.of(plane.vm(first.name()))).next(Duration.ZERO))
                .isEmpty();
    }

    private static GuestIdentityGrant grantFor(ComputeVM vm, String name) {
        return GuestIdentityGrant.of(
                Meta.named(name), GuestIdentityGrant.Spec.of(new LocalRef(vm.name()), "entity", "api", "actx"));
    }

    private static JsonNode fieldsOfThePlane(String plural, String name) {
        return shop.request("GET", "/apis/socialweb.computer/v1alpha1/" + plural + "/" + name, null)
                .at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("manager").asString().equals(FieldManagers.GUEST_CONTROL_PLANE))
                .findFirst()
                .orElseThrow()
                .path("fieldsV1");
    }
}
