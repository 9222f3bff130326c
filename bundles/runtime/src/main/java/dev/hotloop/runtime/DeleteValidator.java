package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Like {@link Validator}, for deletes. It is also asked when an owner, a namespace, a binding or a workspace is deleted,
 * and a refusal holds that up.
 */
@ConsumerType
public interface DeleteValidator<T> {
    /** See {@link Validator#validate}. */
    void validateDelete(AdmissionRequest<T> request, T object, Client client) throws Exception;
}
