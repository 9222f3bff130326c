package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears that an object was deleted, or that its workspace no longer binds the export. It is not called for objects that
 * the host only cannot see, as during an outage. Use {@link WithReason} to tell the two cases apart.
 */
@ConsumerType
@FunctionalInterface
public interface Gone<T> {
    /**
     * Called once for each object that went, and before a successor of the same name is reconciled. Deletions during a
     * swap, or while the controller is disabled, are kept for the next version. A restart of the only host loses
     * them: only a finalizer guarantees clean-up.
     *
     * <p>A host that takes over from another cannot tell which calls that one made. It makes the calls for the last four
     * {@code leaseSeconds}, some perhaps again, except where an object of the same name exists by then.
     *
     * <p>What waits for this call is bounded in each workspace. Past 8 MiB, an object of over 2 KiB comes with only its
     * metadata, so its spec and status are absent. If that is still over 2 KiB, the annotations are left out, and then
     * all but name, namespace, UID, resource version, generation and deletion time. Past 10,000 objects, there is no
     * call for one that came and went without being reconciled, nor for any further one while this method keeps failing there.
     *
     * <p>If the workspace is past its budget in the cache, an object that went with no event of its own, as at an
     * unbinding, may come with only its name, UID, versions, labels and owners.
     *
     * @param last the object as it was last seen
     * @throws Exception to be called again with back-off
     */
    void gone(Request request, T last, Client client) throws Exception;

    enum Reason {
        /** The object no longer exists. */
        DELETED,
        /** The workspace no longer binds the export. The object may still exist, and returns if it binds again. */
        UNBOUND
    }

    /** Like {@link Gone}, and is also told why. */
    @ConsumerType
    @FunctionalInterface
    interface WithReason<T> {
        void gone(Request request, T last, Reason reason, Client client) throws Exception;
    }
}
