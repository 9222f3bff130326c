package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** Hears that an object has left the host's view: it was deleted, or its workspace or endpoint was withdrawn. */
@ConsumerType
@FunctionalInterface
public interface Gone<T> {
    /**
     * Called once for each object that went, and before a successor of the same name is reconciled. Deletions during a
     * swap, or while the controller is disabled, are kept for the next version. A restart of the host loses them: only
     * a finalizer guarantees clean-up.
     *
     * @param last the object as it was last seen
     * @throws Exception to be called again with back-off
     */
    void gone(Request request, T last, Client client) throws Exception;
}
