package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A mutating admission webhook, which runs before the schema's checks and any {@link Validator}, and is published like
 * one. For a constant, {@link dev.hotloop.runtime.schema.Default} needs no webhook.
 */
@ConsumerType
public interface Defaulter<T> {
    /**
     * Returns the object as it is to be stored. Only what differs from the given one is changed. Any exception refuses
     * the write.
     *
     * @param client reads in the object's workspace, and cannot write
     * @throws DeniedException to tell the user what is wrong
     */
    T applyDefaults(AdmissionRequest<T> request, T object, Client client) throws Exception;
}
