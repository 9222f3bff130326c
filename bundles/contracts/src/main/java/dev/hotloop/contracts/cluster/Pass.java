package dev.hotloop.contracts.cluster;

import dev.hotloop.contracts.kinds.Cluster;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Result;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Decides what a Cluster is made of. While one is published, it replaces the default Pass, and the Cluster's status and
 * finalizer are its business.
 */
@ConsumerType
public interface Pass extends Extension {
    /** The service property by which the setting {@code pass} can insist on this Pass. */
    String NAME = "hotloop.pass";

    /**
     * Does what can be done now, and never sleeps. Called when the Cluster appears, its spec changes or its deletion
     * begins, and on any event of its Nodes, NodeClaims, account identities and labelled objects in the host workspace.
     * Never called twice at once for one Cluster.
     *
     * @param ref its {@code did} is empty only if the Cluster is being deleted
     * @param client bound to the home. It reads the kinds named above from the cache, in any workspace.
     * @throws Exception to be called again with back-off
     */
    Result pass(Ref ref, Cluster cluster, Client client) throws Exception;

    /** Whether the Cluster is this Pass's concern. One that is not gets no call and is not {@linkplain Clusters#known known}. */
    default boolean keep(Ref ref) {
        return true;
    }

    /**
     * Called once when a Cluster has left the host's view, even if that was during a swap or while the controller was
     * disabled. That is no proof of deletion: its workspace may only have been withdrawn.
     *
     * @throws Exception to be called again with back-off
     */
    default void gone(Ref ref, Cluster last, Client client) throws Exception {}

    /**
     * Called when the deletion of a NodeClaim has begun, possibly more than once, and again when it has been removed.
     *
     * @param client bound to the claim's workspace
     * @throws Exception to be called again with back-off
     */
    default void claimGone(Client client) throws Exception {}
}
