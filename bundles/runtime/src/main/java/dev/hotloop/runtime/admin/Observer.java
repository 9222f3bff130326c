package dev.hotloop.runtime.admin;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Publish this as a service to hear what the runtime does. Calls come at once from many threads, some of which hold
 * locks, so count and return: do not block, and do not call the runtime. Exceptions are logged and ignored.
 */
@ConsumerType
public interface Observer {
    /** A key that was not queued has been queued. */
    default void queued(String controller) {}

    default void reconciled(Run run) {}

    /** A version has begun to serve a controller, or part of its workspaces. */
    default void swapped(String controller, String version) {}

    /** @param status the HTTP status, or 0 if there was no answer */
    default void requested(String method, String host, int status, Duration took) {}
}
