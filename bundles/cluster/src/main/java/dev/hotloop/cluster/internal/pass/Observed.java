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
 * @param neighbours the Clusters of the home, this one included
 * @param nodes all in the home, whoever they belong to; so are {@code claims}
 * @param identities those of the account workspace
 * @param demand how many nodes are wanted; empty if that could not be found out
 * @param probed the names of the members that have just passed their probe
 */
record Observed(
        Ref ref,
        Cluster cluster,
        List<Cluster> neighbours,
        HostObjects host,
        List<Node> nodes,
        List<NodeClaim> claims,
        List<AtprotoIdentity> identities,
        OptionalInt demand,
        Set<String> probed) {}
