package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A validating admission webhook. The API server asks it before it stores a new or changed object:
 *
 * <pre>{@code
 * @Component
 * public class GreetingValidator implements Validator<Greeting> {
 *     public void validate(AdmissionRequest<Greeting> request, Greeting greeting, Client client) {
 *         if (client.get(Profile.class, greeting.spec().who()).isEmpty()) {
 *             throw new DeniedException("spec.who must name a Profile.");
 *         }
 *     }
 * }
 * }</pre>
 *
 * <p>Calls run at once on several threads and hosts, and an admitted write can still fail. So have no side effects.
 *
 * @param <T> the kind. The build and the runtime read it from the class, so a lambda cannot be a webhook.
 */
@ConsumerType
public interface Validator<T> {
    /**
     * Admits the write by returning. Any exception refuses it.
     *
     * @param client reads in the object's workspace, and cannot write
     * @throws DeniedException to tell the user what is wrong
     */
    void validate(AdmissionRequest<T> request, T object, Client client) throws Exception;
}
