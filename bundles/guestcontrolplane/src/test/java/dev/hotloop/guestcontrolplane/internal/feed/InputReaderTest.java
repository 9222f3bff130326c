package dev.hotloop.guestcontrolplane.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.kinds.ComponentIdentity;
import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.GuestControlPlane.Spec;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.ObjectRef;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.guestcontrolplane.internal.FakeServer;
import dev.hotloop.runtime.Meta;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InputReaderTest {
    private static final ObjectRef PDS = ObjectRef.of("Pds", " pds ");
    private static final ObjectRef ME = ObjectRef.of("MarketIdentity", "me");

    private final FakeServer server = new FakeServer();

    @BeforeEach
    void fill() {
        for (String name : List.of("pds", "me")) {
            server.put(new MarketIdentity(Meta.named(name), null, MarketIdentity.Status.EMPTY.withDid(" did:" + name)));
        }
        for (String name : List.of("bidder", "own")) {
            server.put(new OpenBaoServer(Meta.named(name), null, OpenBaoServer.Status.EMPTY.withAddress(name)));
        }
    }

    @Test
    void anIdentityHidesThePdsReferenceEvenWhenItNamesNothing() {
        Spec withPds = Spec.EMPTY.withPdsRef(PDS);

        assertThat(read(withPds).did()).isEqualTo("did:pds");
        assertThat(read(withPds.withIdentity(identity(ME))).did()).isEqualTo("did:me");
        assertThat(read(withPds.withIdentity(ComponentIdentity.EMPTY.withDid("did:ignored")))
                        .did())
                .isEmpty();
        assertThat(read(Spec.EMPTY.withIdentity(identity(ME.withName("absent"))))
                        .did())
                .isEmpty();
    }

    @Test
    void theIssuerIsTheAddressOfThePlanesIngress() {
        assertThat(read(Spec.EMPTY).issuer()).isEmpty();
        server.put(new Exposure(
                Meta.named("svc-guestcontrolplane-plane-ingress"), null, Exposure.Status.EMPTY.withAddress("there ")));
        assertThat(read(Spec.EMPTY).issuer()).isEqualTo("there");
    }

    @Test
    void theVaultIsTheBiddersUnlessNamedAndARemoteOneIsNotRead() {
        assertThat(read(Spec.EMPTY).openBao().orElseThrow().address()).isEqualTo("bidder");
        assertThat(vault("RemoteOpenBao", " ").address()).isEqualTo("bidder");
        assertThat(vault("Anything", " own").address()).isEqualTo("own");
        assertThat(vault(" remoteopenbao", "own")).isNull();
        assertThat(vault("OpenBaoServer", "RemoteOpenBao/own")).isNull();
        assertThat(vault("OpenBaoServer", "absent")).isNull();
    }

    @Test
    void aReferenceIntoAnotherWorkspaceIsReportedAndNotReadHere() {
        Inputs inputs = read(Spec.EMPTY
                .withIdentity(identity(ME.withWorkspace("root:other")))
                .withVaultRef(ObjectRef.of("OpenBaoServer", "own").withWorkspace("root:other")));

        assertThat(inputs.did()).isEmpty();
        assertThat(inputs.openBao()).isEmpty();
        assertThat(inputs.problems()).hasSize(2).allMatch(problem -> problem.contains("points into root:other"));
        assertThat(read(Spec.EMPTY.withIdentity(identity(ME.withWorkspace("root:shop"))))
                        .did())
                .isEqualTo("did:me");
    }

    @Test
    void aWorkspaceWithoutTheVmApiHasNoVms() {
        server.unbind(Exports.COMPUTE_VMS);
        server.unbind(Exports.EXPOSURES);

        assertThat(read(Spec.EMPTY).computeVMs()).isEmpty();
    }

    private OpenBaoServer.Status vault(String kind, String name) {
        return read(Spec.EMPTY.withVaultRef(ObjectRef.of(kind, name))).openBao().orElse(null);
    }

    private Inputs read(Spec spec) {
        return InputReader.read(server.plane("plane", spec), server.client());
    }

    private static ComponentIdentity identity(ObjectRef ref) {
        return ComponentIdentity.EMPTY.withMarketIdentityRef(ref);
    }
}
