package dev.hotloop.simulator.internal.cluster;

import dev.hotloop.contracts.kinds.Annotations;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Labels;
import dev.hotloop.contracts.kinds.NodeClaim;
import dev.hotloop.contracts.kinds.Postgres;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.simulator.internal.Simulated;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The annotations that make a stand-in misbehave. On an object they hit that object. On a Cluster they list its parts
 * ({@code store}, {@code claims} and members by name), and so hit those that are yet to be made, too.
 */
final class Faults {
    private static final String FAIL = "simulator.hotloop.dev/fail";
    private static final String STALL = "simulator.hotloop.dev/stall";

    /** A host object cannot be found from its Cluster, so one that is stalled or failed looks again by itself. */
    private static final Duration RECHECK = Duration.ofMillis(500);

    static final Result STALLED = Result.waiting("stalled by the annotation " + STALL, RECHECK);
    static final Result FAILING = Result.waiting("failed by the annotation " + FAIL, RECHECK);

    private Faults() {}

    /** A stand-in for what a host runs for a Cluster. It watches Clusters only to read them from the cache. */
    static <T extends Resource> Definition<T> onHost(String name, Class<T> kind) {
        return standIn(name, kind)
                .only(object -> object.metadata().label(Labels.CLUSTER).isPresent())
                .watches(Cluster.class, (source, cluster) -> List.of());
    }

    static <T extends Resource> Definition<T> standIn(String name, Class<T> kind) {
        return Simulated.controller(name, kind).onEveryChange();
    }

    /** Whether nothing at all is to be done for the object, not even for its deletion. */
    static boolean stalled(Resource object, Client client) {
        return object.metadata().annotation(STALL).isPresent() || listed(STALL, object, client);
    }

    /** The value of the object's own {@code fail} annotation. */
    static Optional<String> failure(Resource object) {
        return object.metadata().annotation(FAIL);
    }

    static boolean failedByCluster(Resource object, Client client) {
        return listed(FAIL, object, client);
    }

    static boolean failed(Resource object, Client client) {
        return failure(object).isPresent() || failedByCluster(object, client);
    }

    static String message() {
        return Simulated.message("told to fail by " + FAIL);
    }

    private static boolean listed(String annotation, Resource object, Client client) {
        return clusterOf(object, client).flatMap(cluster -> cluster.metadata().annotation(annotation)).stream()
                .flatMap(parts -> Arrays.stream(parts.split(",")))
                .anyMatch(part -> part.trim().replace('@', '.').equals(partOf(object)));
    }

    private static String partOf(Resource object) {
        if (object instanceof NodeClaim) {
            return "claims";
        }
        return object instanceof Postgres
                ? "store"
                : object.metadata().label(Labels.MEMBER).orElse(object.name());
    }

    private static Optional<Cluster> clusterOf(Resource object, Client client) {
        List<String> uids = object instanceof NodeClaim
                ? object.metadata().ownerReferences().stream().map(Owner::uid).toList()
                : object.metadata().annotation(Annotations.CLUSTER_UID).stream().toList();
        Client home = object.metadata()
                .annotation(Annotations.CLUSTER_HOME)
                .map(client::in)
                .orElse(client);
        return home.list(Cluster.class).stream()
                .filter(cluster -> uids.contains(cluster.metadata().uid()))
                .findFirst();
    }
}
