package dev.hotloop.contracts.cluster;

import dev.hotloop.contracts.kinds.Cluster;
import org.osgi.annotation.versioning.ConsumerType;

/** Tells the default Pass how many nodes a running Cluster needs, in place of {@code spec.nodes}. */
@ConsumerType
@FunctionalInterface
public interface Demand extends Extension {
    /**
     * Asked in every pass, so answer from memory and report a change through {@link Clusters#changed}. The limit and
     * the hold still apply. If it throws, and while it is away, the Cluster keeps the number of nodes that it has.
     */
    int nodes(Ref ref, Cluster cluster);
}
