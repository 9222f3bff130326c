package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** Tells the tenant that a reconcile has failed. See {@link Definition#onError}. */
@ConsumerType
@FunctionalInterface
public interface ErrorHandler<T> {
    /**
     * @param object as the failed reconcile was given it
     * @param client that reconcile's client
     */
    void failed(T object, Exception error, Client client) throws Exception;
}
