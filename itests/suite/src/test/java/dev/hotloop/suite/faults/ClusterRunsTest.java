package dev.hotloop.suite.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A Cluster comes up with two nodes, gives one back, and is deleted. */
class ClusterRunsTest extends LifeCycleRuns {
    private static final String HOSTS =
            "root:hosts-" + UUID.randomUUID().toString().substring(0, 8);

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost("cluster", "simulator")
            .exports("clusters", "hostprocesses")
            .setting("hotloop.cluster", "hostWorkspace", HOSTS)
            .setting("hotloop.cluster", "graceSeconds", 1)
            .setting("hotloop.cluster", "holdSeconds", 1);

    private Workspace home;
    private Cluster cluster;

    @Override
    Hotloop hotloop() {
        return hotloop;
    }

    @Override
    List<Workspace> prepare() {
        String did = "did:web:" + hotloop.unique("owner") + ".example";
        cluster = Cluster.of(Meta.named("lab"), new Cluster.Spec(did, true, 2));
        home = hotloop.workspaceAt(Ref.accountOf(did) + ":lab").within(PATIENCE);
        return List.of(home, hotloop.workspaceAt(HOSTS));
    }

    @Override
    List<Kind<?>> kinds() {
        return Stream.of(
                        Cluster.class,
                        Node.class,
                        NodeClaim.class,
                        Postgres.class,
                        HostProcess.class,
                        OpenBaoServer.class)
                .<Kind<?>>map(Kind::of)
                .toList();
    }

    @Override
    List<Runnable> steps() {
        return List.of(
                () -> {
                    home.create(cluster);
                    awaitNodes(2);
                },
                () -> {
                    home.patch(cluster, "{\"spec\": {\"nodes\": 1}}");
                    awaitNodes(1);
                },
                () -> {
                    home.delete(cluster);
                    home.awaitGone(cluster);
                });
    }

    /**
     * Each Cluster that is made gets an instance id of its own. Which node is given back depends on whether both were
     * claimed within one second.
     */
    @Override
    String mask(String line) {
        return line.replaceAll("(\\.instance=).*", "$1ID").replaceAll("node[12]", "nodeN");
    }

    private void awaitNodes(int count) {
        home.awaitList(
                Node.class,
                all -> assertThat(all)
                        .hasSize(count)
                        .allMatch(node -> "Running".equals(node.status().phase())));
    }
}
