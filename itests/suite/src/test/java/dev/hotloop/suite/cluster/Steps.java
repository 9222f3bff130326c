package dev.hotloop.suite.cluster;

import static dev.hotloop.suite.cluster.Lab.BAO;
import static dev.hotloop.suite.cluster.Lab.FRONT;
import static dev.hotloop.suite.cluster.Lab.K3S;
import static dev.hotloop.suite.cluster.Lab.KINE;
import static dev.hotloop.suite.cluster.Lab.PLANE;
import static dev.hotloop.suite.cluster.Lab.PROVIDER;
import static dev.hotloop.suite.cluster.Lab.STALL;
import static dev.hotloop.suite.cluster.Lab.STORE;
import static dev.hotloop.suite.cluster.Lab.annotated;
import static dev.hotloop.suite.cluster.Lab.eventually;
import static dev.hotloop.suite.cluster.Lab.withNodes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.testkit.Host;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Walks a Cluster with two nodes up and down. The simulator answers one part at a time, so each step shows what the Pass
 * makes or deletes while it must wait for the rest.
 *
 * @param mishap runs while each step waits, and again as soon as the step may go on
 */
record Steps(Host host, Lab lab, Runnable mishap) {
    private static final String ALL = "store,front,kine@a,bao,k3s@a,claims";

    /** The Cluster to create for {@link #up}. */
    static Cluster held(Cluster cluster) {
        return annotated(cluster, STALL, ALL);
    }

    void up() {
        step(List.of(STORE), List.of(), "front,kine@a,bao,k3s@a,claims");
        step(List.of(STORE, FRONT), List.of(), "kine@a,bao,k3s@a,claims");
        step(List.of(STORE, FRONT, KINE, BAO), List.of(), "bao,k3s@a,claims");
        eventually(
                () -> assertThat(lab.part(KINE).metadata().annotations()).containsKey(Annotations.VERIFIED_INVOCATION));
        step(List.of(STORE, FRONT, KINE, BAO), List.of(), "k3s@a,claims");
        lab.await("Initializing", "Initializing");
        step(PLANE, List.of(), "claims");
        lab.await("Ready", "ProcessGroupServing");
        step(withNodes(1, 2), List.of(), "");
        lab.awaitReady(1, 2);
    }

    void down() {
        lab.tell(STALL, ALL);
        lab.home().delete(lab.cluster());
        mishap.run();
        lab.await("Draining", "Draining");
        step(withNodes(1, 2), List.of("NodeClaim node1", "NodeClaim node2"), "store,front,kine@a,k3s@a");
        step(PLANE, List.of(K3S), "store,front,kine@a");
        step(List.of(STORE, FRONT, KINE), List.of(KINE), "store,front");
        step(List.of(STORE, FRONT), List.of(FRONT), "store");
        eventually(() -> assertThat(lab.part(STORE).spec().path("deleteData").asBoolean(false))
                .isTrue());
        step(List.of(STORE), List.of(STORE), "");
        lab.home().awaitGone(lab.cluster());
        assertThat(lab.parts()).isEmpty();
    }

    private void step(List<String> present, List<String> deleting, String stalledNext) {
        eventually(() -> expect(present, deleting));
        mishap.run();
        // A pass that starts from here on must not go further either.
        Instant since = Instant.now();
        host.admin().reconcile(PROVIDER, Workspaces.matching(lab.home().path()), Request.ALL);
        eventually(() -> assertThat(host.runs())
                .anyMatch(run -> run.controller().equals(PROVIDER)
                        && run.object().workspace().equals(lab.home().path())
                        && !run.started().isBefore(since)));
        expect(present, deleting);
        lab.tell(STALL, stalledNext);
        mishap.run();
    }

    private void expect(List<String> present, List<String> deleting) {
        Map<String, Untyped> parts = lab.parts();
        assertThat(parts.keySet()).containsExactlyInAnyOrderElementsOf(present);
        assertThat(parts.keySet())
                .filteredOn(part -> parts.get(part).metadata().deleting())
                .containsExactlyInAnyOrderElementsOf(deleting);
    }
}
