package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.FRONT;
import static dev.hotloop.suite.cluster.Lab.PROVIDER;
import static dev.hotloop.suite.cluster.Lab.STORE;
import static dev.hotloop.suite.cluster.Lab.condition;
import static dev.hotloop.suite.cluster.Lab.eventually;
import static dev.hotloop.suite.cluster.Lab.freshDid;
import static dev.hotloop.suite.cluster.Lab.freshHostWorkspace;
import static dev.hotloop.suite.cluster.Lab.host;
import static dev.hotloop.suite.cluster.Lab.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.LocalRef;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clusters that must not be served, and objects that must not reach another tenant's Cluster. */
@Tag("slow")
class TenantsTest {
    private static final String HOSTS = freshHostWorkspace();

    @RegisterExtension
    static final Hotloop hotloop = host(HOSTS);

    private static Workspace hosts;
    private static String did;
    private static Lab served;

    @BeforeAll
    static void serveOneCluster() {
        hosts = hotloop.workspaceAt(HOSTS);
        did = freshDid(hotloop);
        served = Lab.of(hosts, hotloop.workspaceAt(Ref.accountOf(did) + ":my-lab"), running(did, 0));
        served.awaitReady();
    }

    @Test
    void aSecondClusterOfAHomeIsRefusedAndItsDeletionWipesNothing() {
        Cluster second = running(did, 1).withMetadata(Meta.named("another").withFinalizer(Finalizers.CLUSTER));

        expectRefusal(Lab.of(hosts, served.home(), second), "HomeTaken", "Cluster lab");
    }

    @Test
    void aHomeWhoseKeyIsAnothersIsRefusedAndItsDeletionWipesNothing() {
        Cluster cluster = running(did, 1).withMetadata(Meta.named("lab").withFinalizer(Finalizers.CLUSTER));
        Lab namesake = Lab.of(hosts, hotloop.workspaceAt(Ref.accountOf(did) + "-my:lab"), cluster);

        assertThat(namesake.key()).isEqualTo(served.key());
        expectRefusal(namesake, "AmbiguousKey", Ref.accountOf(did) + ":<name>");
    }

    @Test
    void aKeyThatIsTooLongForALabelIsRefused() {
        Workspace home = hotloop.workspaceAt(Ref.accountOf(did) + ":" + "n".repeat(55));

        expectRefusal(Lab.of(hosts, home, running(did, 1)), "KeyTooLong", "64 characters");
    }

    @Test
    void aClusterInTheNameOfAnotherAccountOrOfNoneIsRefused() {
        Workspace home = hotloop.workspaceAt(Ref.accountOf(did) + ":borrowed");

        expectRefusal(Lab.of(hosts, home, running("did:web:alice.example", 1)), "AccountMismatch", "root:gfv9o2oz");
        expectRefusal(Lab.of(hosts, home, running("", 1)), "NoAccount", "spec.account");
    }

    @Test
    void aClusterOutsideAHomeIsToldWhereItBelongs(Workspace elsewhere) {
        Cluster cluster = running(did, 1).withMetadata(Meta.named("lab").withFinalizer(Finalizers.CLUSTER));

        expectRefusal(Lab.of(hosts, elsewhere, cluster), "NotAHome", Ref.accountOf(did) + ":<name>");
    }

    @Test
    void aLabelOrKeyInATenantsWorkspaceWakesNobodyElsesCluster(Host host, Workspace tenant) {
        host.run(Controller.of(Definition.of("witness", Node.class), (request, node, client) -> {
            client.applyStatus(node, Map.of("phase", "Pending"));
            return Result.done();
        }));
        // These follow the Cluster's own last events through the same watches.
        plant(host, tenant, "nobody");
        long passes = passes(host);

        plant(host, tenant, served.key());
        assertThat(passes(host)).isEqualTo(passes);

        served.annotate(FRONT, "example.com/note", "from the host workspace");
        eventually(() -> assertThat(passes(host)).isGreaterThan(passes));
    }

    /** Makes an object of each watched kind that names the key, and returns when the host has dealt with them. */
    private static void plant(Host host, Workspace tenant, String key) {
        Meta meta = Meta.named(key).withLabel(Labels.CLUSTER, key);
        List<Resource> objects = List.of(
                Postgres.of(meta, Postgres.Spec.EMPTY),
                HostProcess.of(meta, HostProcess.Spec.of("unit", "supervisor")),
                OpenBaoServer.of(meta, OpenBaoServer.Spec.EMPTY),
                Node.of(meta, new Node.Spec(new LocalRef(key))),
                NodeClaim.of(meta, NodeClaim.Spec.of(new LocalRef(key), key, did, 0, "", "", "", "")));
        objects.forEach(tenant::create);
        objects.forEach(object -> tenant.await(
                Untyped.of(object),
                latest -> assertThat(latest.status().has("phase")).isTrue()));
        host.awaitIdle();
    }

    private static long passes(Host host) {
        return host.runs().stream()
                .filter(run -> run.controller().equals(PROVIDER))
                .filter(run -> run.object().workspace().equals(served.home().path()))
                .count();
    }

    /** The refusal gives its remedy, nothing is made, and the Cluster can be deleted at no cost to the served one. */
    private static void expectRefusal(Lab refused, String reason, String remedy) {
        String store = served.part(STORE).metadata().uid();

        assertThat(condition(refused.await("Unavailable", reason), "Ready").message())
                .contains(remedy);
        assertThat(refused.home().list(NodeClaim.class)).isEmpty();
        assertThat(hosts.list(Postgres.class)).hasSize(1);
        refused.home().delete(refused.cluster());
        refused.home().awaitGone(refused.cluster());
        hotloop.host().awaitIdle();

        served.awaitReady();
        assertThat(served.parts().values()).noneMatch(part -> part.metadata().deleting());
        assertThat(served.part(STORE).metadata().uid()).isEqualTo(store);
        assertThat(served.part(STORE).spec().has("deleteData")).isFalse();
    }
}
