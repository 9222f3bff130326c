package dev.hotloop.suite.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Condition;
import dev.hotloop.contracts.kinds.Conditions;
import dev.hotloop.contracts.kinds.HostProcess;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.OpenBaoServer;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * One Cluster with its home and the host workspace. An object that is made for it goes by its <em>part</em>: its kind
 * and what follows the key in its name, such as {@code HostProcess kine-a} or {@code Node node1}.
 */
record Lab(Workspace hosts, Workspace home, Cluster cluster) {
    static final String PID = "hotloop.cluster";
    static final String PROVIDER = "clusterprovider";
    static final String FAIL = "simulator.hotloop.dev/fail";
    static final String STALL = "simulator.hotloop.dev/stall";
    static final Duration PATIENCE = Duration.ofSeconds(120);

    static final String STORE = "Postgres";
    static final String FRONT = "HostProcess front";
    static final String KINE = "HostProcess kine-a";
    static final String BAO = "OpenBaoServer bao";
    static final String K3S = "HostProcess k3s-a";
    static final List<String> PLANE = List.of(STORE, FRONT, KINE, BAO, K3S);

    /** A host whose clocks run in seconds where the defaults run in minutes. */
    static Hotloop host(String hostWorkspace) {
        return Hotloop.with("cluster", "simulator")
                .exports("clusters", "hostprocesses")
                .setting(PID, "hostWorkspace", hostWorkspace)
                .setting(PID, "graceSeconds", 1)
                .setting(PID, "holdSeconds", 1)
                .setting(PID, "backoffSeconds", 1);
    }

    static String freshHostWorkspace() {
        return "root:hosts-" + UUID.randomUUID().toString().substring(0, 8);
    }

    static String freshDid(Hotloop hotloop) {
        return "did:web:" + hotloop.unique("owner") + ".example";
    }

    static Cluster running(String did, int nodes) {
        return Cluster.of(Meta.named("lab"), new Cluster.Spec(did, true, nodes));
    }

    static Cluster annotated(Cluster cluster, String annotation, String parts) {
        return cluster.withMetadata(cluster.metadata().withAnnotation(annotation, parts));
    }

    static Lab of(Workspace hosts, Workspace home, Cluster cluster) {
        return new Lab(hosts.within(PATIENCE), home.within(PATIENCE), home.create(cluster));
    }

    static void eventually(ThrowingRunnable assertions) {
        Awaitility.await().atMost(PATIENCE).untilAsserted(assertions);
    }

    static Condition condition(Cluster cluster, String type) {
        return Conditions.find(cluster.statusOrEmpty().conditions(), type)
                .orElseThrow(() -> new AssertionError("it has no condition " + type));
    }

    /** The control plane, and a Node and a NodeClaim with each of these numbers. */
    static List<String> withNodes(int... numbers) {
        Stream<String> nodes =
                IntStream.of(numbers).boxed().flatMap(n -> Stream.of("Node node" + n, "NodeClaim node" + n));
        return Stream.concat(PLANE.stream(), nodes).toList();
    }

    String key() {
        return home.path().substring("root:".length()).replace(':', '-');
    }

    void change(String spec) {
        home.patch(cluster, "{\"spec\": " + spec + "}");
    }

    /** Tells the simulator which of the Cluster's parts to fail or stall from now on. */
    void tell(String annotation, String parts) {
        home.patch(cluster, annotation(annotation, parts));
    }

    void annotate(String part, String annotation, String value) {
        (part.startsWith("Node") ? home : hosts).patch(part(part), annotation(annotation, value));
    }

    /** Waits for that phase and that reason of Ready, in answer to the latest spec. */
    Cluster await(String phase, String reason) {
        return home.await(cluster, latest -> {
            assertThat(latest.statusOrEmpty().phase()).isEqualTo(phase);
            assertThat(condition(latest, "Ready").reason()).isEqualTo(reason);
            assertThat(condition(latest, "Ready").observedGeneration())
                    .isEqualTo(latest.metadata().generation());
        });
    }

    /** Waits until the Cluster is Ready and has exactly these nodes, all Running. */
    Cluster awaitReady(int... nodes) {
        await("Ready", "ProcessGroupServing");
        home.awaitList(
                Node.class,
                all -> assertThat(all)
                        .hasSize(nodes.length)
                        .allMatch(node -> "Running".equals(node.statusOrEmpty().phase())));
        awaitParts(withNodes(nodes));
        return await("Ready", "ProcessGroupServing");
    }

    /** Everything in the home, and everything in the host workspace that has the key in its name. */
    Map<String, Untyped> parts() {
        Map<String, Untyped> parts = new TreeMap<>();
        Stream.concat(
                        Stream.of(Postgres.class, HostProcess.class, OpenBaoServer.class)
                                .flatMap(kind -> hosts.list(Kind.of(kind).untyped()).stream())
                                .filter(object -> object.name().matches("(c-)?" + key() + "(-.*)?")),
                        Stream.of(Node.class, NodeClaim.class)
                                .flatMap(kind -> home.list(Kind.of(kind).untyped()).stream()))
                .forEach(object -> parts.put(
                        (object.kind().name() + " " + object.name().replaceFirst("(c-)?" + key() + "-?", "")).strip(),
                        object));
        return parts;
    }

    Untyped part(String part) {
        Map<String, Untyped> parts = parts();
        assertThat(parts).containsKey(part);
        return parts.get(part);
    }

    void awaitParts(List<String> parts) {
        eventually(() -> assertThat(parts().keySet()).containsExactlyInAnyOrderElementsOf(parts));
    }

    void deleteAndExpectNothingLeft() {
        home.delete(cluster);
        home.awaitGone(cluster);
        assertThat(parts()).isEmpty();
    }

    private static String annotation(String key, String value) {
        return Json.tree(Map.of("metadata", Map.of("annotations", Map.of(key, value))))
                .toString();
    }
}
