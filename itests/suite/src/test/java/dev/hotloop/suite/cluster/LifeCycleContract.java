package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.STORE;
import static dev.hotloop.suite.cluster.Lab.condition;
import static dev.hotloop.suite.cluster.Lab.freshDid;
import static dev.hotloop.suite.cluster.Lab.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A Cluster from its creation to its deletion. It must be the same on both write routes. */
abstract class LifeCycleContract {
    private final Hotloop hotloop;
    private final String hostWorkspace;

    LifeCycleContract(Hotloop hotloop, String hostWorkspace) {
        this.hotloop = hotloop;
        this.hostWorkspace = hostWorkspace;
    }

    @Test
    void scalingStoppingAndStartingKeepTheStoreAndDeletionLeavesNothing() {
        String did = freshDid(hotloop);
        Lab lab = lab(Ref.accountOf(did) + ":lab", running(did, 1));
        String instance = lab.awaitReady(1).status().instance();
        String store = lab.part(STORE).metadata().uid();
        Meta oldest = lab.part("NodeClaim node1").metadata();
        // The server tells ages apart by the second.
        Lab.eventually(() ->
                assertThat(Instant.now()).isAfter(oldest.creationTimestamp().plusSeconds(1)));

        lab.change("{\"nodes\": 3}");
        lab.awaitReady(1, 2, 3);
        lab.change("{\"nodes\": 1}");
        lab.awaitReady(1);
        assertThat(lab.part("NodeClaim node1").metadata().uid()).isEqualTo(oldest.uid());

        lab.change("{\"running\": false}");
        Cluster stopped = lab.await("Unavailable", "Stopped");
        assertThat(condition(stopped, "TenantPathShut").isTrue()).isTrue();
        assertThat(lab.parts()).containsOnlyKeys(STORE);
        assertThat(lab.part(STORE).spec().has("deleteData")).isFalse();

        lab.change("{\"running\": true}");
        Cluster started = lab.awaitReady(1);
        assertThat(started.status().instance()).isNotEmpty().isEqualTo(instance);
        assertThat(started.status().conditions()).extracting(Condition::type).containsExactly("Ready");
        assertThat(lab.part(STORE).metadata().uid()).isEqualTo(store);

        lab.deleteAndExpectNothingLeft();
    }

    @Test
    void aRedeployAtEachStepOfBringUpAndTeardownReachesTheSameEnd(Host host) {
        String did = freshDid(hotloop);
        Lab calm = lab(Ref.accountOf(did) + ":calm", running(did, 2));
        calm.awaitReady(1, 2);
        Lab swapped = lab(Ref.accountOf(did) + ":swapped", Steps.held(running(did, 2)));
        Steps steps = new Steps(host, swapped, () -> host.redeploy("cluster"));

        steps.up();
        assertThat(endState(swapped)).isEqualTo(endState(calm));
        steps.down();

        calm.awaitReady(1, 2);
    }

    Lab lab(String home, Cluster cluster) {
        return Lab.of(hotloop.at(hostWorkspace), hotloop.workspaceAt(home), cluster);
    }

    /** What two Clusters that differ only in their homes have in common. */
    private static String endState(Lab lab) {
        return lab.parts().entrySet().stream()
                .map(part -> List.of(
                                part.getKey(),
                                new TreeMap<>(part.getValue().metadata().labels()),
                                part.getValue().metadata().finalizers(),
                                part.getValue().metadata().generation(),
                                part.getValue().spec(),
                                part.getValue().status().path("phase"))
                        .toString())
                .collect(Collectors.joining("\n"))
                .replaceAll(lab.key().replace("-", "[-_]"), "KEY");
    }
}
