package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.PID;
import static dev.hotloop.suite.cluster.Lab.PROVIDER;
import static dev.hotloop.suite.cluster.Lab.STALL;
import static dev.hotloop.suite.cluster.Lab.annotated;
import static dev.hotloop.suite.cluster.Lab.freshDid;
import static dev.hotloop.suite.cluster.Lab.freshHostWorkspace;
import static dev.hotloop.suite.cluster.Lab.host;
import static dev.hotloop.suite.cluster.Lab.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("full")
class ManyClustersTest {
    private static final String HOSTS = freshHostWorkspace();
    private static final int CLUSTERS = 30;
    private static final List<String> STUCK_AT = List.of("store", "front", "kine@a", "bao", "k3s@a");

    /** Fewer workers than stuck Clusters: if waiting held a worker, no other Cluster would ever come up. */
    @RegisterExtension
    static final Hotloop hotloop =
            host(HOSTS).setting(PID, "workers", STUCK_AT.size() - 1).setting(PID, "initSeconds", 3600);

    @Test
    void thirtyComeUpTogetherWhileFiveAreStuck(Host host) {
        Workspace hosts = hotloop.workspaceAt(HOSTS);
        String did = freshDid(hotloop);
        hotloop.workspaceAt(Ref.accountOf(did));
        List<Workspace> homes = IntStream.range(0, STUCK_AT.size() + CLUSTERS)
                .parallel()
                .mapToObj(number -> hotloop.workspaceAt(Ref.accountOf(did) + ":lab" + number))
                .toList();
        List<Lab> stuck = IntStream.range(0, STUCK_AT.size())
                .mapToObj(i -> Lab.of(hosts, homes.get(i), annotated(running(did, 2), STALL, STUCK_AT.get(i))))
                .toList();
        stuck.forEach(lab -> lab.await("Initializing", "Initializing"));

        List<Lab> others = homes.stream()
                .skip(stuck.size())
                .map(home -> Lab.of(hosts, home, running(did, 2)))
                .toList();
        others.forEach(lab -> lab.awaitReady(1, 2));

        stuck.forEach(lab -> lab.await("Initializing", "Initializing"));
        assertThat(host.runs())
                .filteredOn(run -> run.controller().equals(PROVIDER))
                .filteredOn(run -> stuck.stream()
                        .anyMatch(lab -> lab.home().path().equals(run.object().workspace())))
                .extracting(Run::outcome)
                .contains(Run.Outcome.WAITING)
                .doesNotContain(Run.Outcome.ERROR);
        stuck.forEach(lab -> lab.tell(STALL, ""));
        stuck.forEach(lab -> lab.awaitReady(1, 2));
    }
}
