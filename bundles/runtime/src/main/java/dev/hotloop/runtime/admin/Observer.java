package dev.hotloop.runtime.admin;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Publish this as a service to hear what the runtime does. Calls come in order, shortly after the event, on a thread of
 * the observer's own. One that falls 10,000 calls behind misses the oldest. Exceptions are logged and ignored.
 */
@ConsumerType
public interface Observer {
    /**
     * An observer that misses nothing, as the host's own must. Calls come at once from many threads, some of which hold
     * locks, so count and return: one that blocks stops every controller. Do not call the runtime.
     */
    @ConsumerType
    interface Inline extends Observer {}

    /** A key that was not queued has been queued. */
    default void queued(String controller) {}

    default void reconciled(Run run) {}

    /** A version has begun to serve a controller, or part of its workspaces. */
    default void swapped(String controller, String version) {}

    /** @param status the HTTP status, or 0 if there was no answer */
    default void requested(String method, String host, int status, Duration took) {}

    /**
     * @param webhook one of the {@linkplain Webhooks paths}, or {@code unknown}
     * @param status 200 if the review was accepted, else the HTTP status of the refusal
     */
    default void reviewed(String webhook, int status, Duration took) {}
}
