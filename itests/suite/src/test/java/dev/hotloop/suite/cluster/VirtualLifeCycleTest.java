package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.PLANE;
import static dev.hotloop.suite.cluster.Lab.freshHostWorkspace;
import static dev.hotloop.suite.cluster.Lab.host;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Resource;
import dev.hotloop.suite.controllers.Examples;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The host has only the identity that {@code hotloop install} makes. */
@Tag("slow")
class VirtualLifeCycleTest extends LifeCycleContract {
    private static final String HOSTS = freshHostWorkspace();

    @RegisterExtension
    static final Hotloop hotloop = host(HOSTS);

    VirtualLifeCycleTest() {
        super(hotloop, HOSTS);
    }

    @BeforeAll
    static void makeTheHostWorkspace() {
        hotloop.workspaceAt(HOSTS);
    }

    @Test
    void theSampleGivesExactlyItsObjectsInDependencyOrderAndTakesThemDownInReverse(Host host) {
        Lab lab = lab("root:gfv9o2oz:lab", Steps.held(Examples.sample("lab", Cluster.class)));
        Steps steps = new Steps(host, lab, () -> {});

        steps.up();

        Cluster cluster = lab.awaitReady(1, 2);
        assertThat(cluster.metadata().finalizers()).containsExactly("cluster.socialweb.computer/teardown");
        assertThat(cluster.status().url()).isEqualTo("https://gfv9o2oz-lab.simulated.invalid:6443");
        assertThat(lab.hosts().list(Postgres.class)).extracting(Resource::name).containsExactly("gfv9o2oz-lab");
        assertThat(lab.hosts().list(HostProcess.class))
                .extracting(Resource::name)
                .containsExactlyInAnyOrder("c-gfv9o2oz-lab-front", "c-gfv9o2oz-lab-kine-a", "c-gfv9o2oz-lab-k3s-a");
        assertThat(lab.hosts().list(OpenBaoServer.class))
                .extracting(Resource::name)
                .containsExactly("c-gfv9o2oz-lab-bao");
        assertThat(PLANE)
                .allSatisfy(part -> assertThat(lab.part(part).metadata().labels())
                        .containsEntry("socialweb.computer/cluster", "gfv9o2oz-lab"));
        assertThat(lab.parts().values())
                .allSatisfy(part -> assertThat(
                                part.json().at("/metadata/managedFields").findValuesAsString("manager"))
                        .contains("socialweb.computer/clusterprovider"));
        for (String name : List.of("gfv9o2oz-lab-node1", "gfv9o2oz-lab-node2")) {
            Node node = lab.home().await(Node.class, name);
            NodeClaim claim = lab.home().await(NodeClaim.class, name);
            assertThat(node.spec().clusterRef().name()).isEqualTo("lab");
            assertThat(claim.spec())
                    .isEqualTo(NodeClaim.Spec.of(
                            new LocalRef("gfv9o2oz-lab"), name, "did:web:alice.example", 0, "", "", "", ""));
            assertThat(claim.metadata().ownerReferences()).containsExactly(Owner.of(cluster));
        }

        steps.down();
    }
}
