package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ConsumerType;

/** Background work of a controller, on a thread of its own. */
@ConsumerType
@FunctionalInterface
public interface Task {
    /**
     * Runs until it is done or interrupted.
     *
     * @throws Exception to be started again with back-off; nothing else is affected
     */
    void run() throws Exception;
}
