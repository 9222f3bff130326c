package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** Brings the world in line with one object. */
@ConsumerType
@FunctionalInterface
public interface Reconciler<T> {
    /**
     * Called on a worker thread, never twice at once for one object, not even across versions of the bundle. It sees
     * the latest state, so states can be skipped or repeated. It should not sleep, and should end when interrupted.
     *
     * @param object a private copy
     * @param client bound to the object's workspace
     * @throws Exception to be tried again with back-off; other objects are not affected
     */
    Result reconcile(Request request, T object, Client client) throws Exception;
}
