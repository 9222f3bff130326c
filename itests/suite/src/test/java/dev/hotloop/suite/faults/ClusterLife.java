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
import java.util.function.Function;
import java.util.stream.Stream;

/** A Cluster comes up with two nodes, gives one back, and is deleted. */
final class ClusterLife implements LifeCycle {
    static final List<String> EXPORTS = List.of("clusters", "hostprocesses");

    private final Workspace home;
    private final Workspace hosts;
    private final Cluster cluster;

    ClusterLife(Hotloop hotloop, String hostWorkspace, Function<String, Workspace> create) {
        String did = "did:web:" + hotloop.unique("owner") + ".example";
        cluster = Cluster.of(Meta.named("lab"), new Cluster.Spec(did, true, 2));
        home = create.apply(Ref.accountOf(did) + ":lab");
        hosts = create.apply(hostWorkspace);
    }

    /** @param hostWorkspace the path of the workspace that runs the control planes */
    static Hotloop configure(Hotloop hotloop, String hostWorkspace) {
        return hotloop.setting("hotloop.cluster", "hostWorkspace", hostWorkspace)
                .setting("hotloop.cluster", "graceSeconds", 1)
                .setting("hotloop.cluster", "holdSeconds", 1);
    }

    @Override
    public List<Workspace> workspaces() {
        return List.of(home, hosts);
    }

    @Override
    public List<Kind<?>> kinds() {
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
    public List<Runnable> steps() {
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
    public String mask(String line) {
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
