package dev.hotloop.cluster.internal.pass;

import dev.hotloop.contracts.cluster.Ref;
import dev.hotloop.contracts.kinds.AtprotoIdentity;
import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.contracts.kinds.Node;
import dev.hotloop.contracts.kinds.NodeClaim;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * All that one pass knows.
 *
 * @param neighbours the Clusters of the home that may hold its key, this one included
 * @param nodes all in the home, whoever they belong to; so are {@code claims}
 * @param identities those of the account workspace
 * @param demand what the published Demand wants; empty without one, or if it failed
 * @param probed the names of the members that have just passed the published Probe
 */
record Observed(
        Ref ref,
        Cluster cluster,
        List<Cluster> neighbours,
        HostObjects host,
        List<Node> nodes,
        List<NodeClaim> claims,
        List<AtprotoIdentity> identities,
        Plugins plugins,
        OptionalInt demand,
        Set<String> probed) {

    /** How many nodes are wanted, if that is known. */
    OptionalInt wantedNodes() {
        return switch (plugins.demand()) {
            case BUILT_IN -> OptionalInt.of(cluster.specOrEmpty().nodes());
            case PUBLISHED -> demand;
            case ABSENT -> OptionalInt.empty();
        };
    }

    boolean passesProbe(String member) {
        return switch (plugins.probe()) {
            case BUILT_IN -> true;
            case PUBLISHED -> probed.contains(member);
            case ABSENT -> false;
        };
    }
}
