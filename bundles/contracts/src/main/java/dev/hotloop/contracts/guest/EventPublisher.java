package dev.hotloop.contracts.guest;

import dev.hotloop.runtime.Target;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Publish one as a service to carry guests' events to their requesters. Of those that serve a plane, the one with the
 * highest service ranking is used, and among equals the newest. Must be thread-safe.
 */
@ConsumerType
@FunctionalInterface
public interface EventPublisher {
    /** Called on the thread of {@link Hub#publish}, whose caller gets any exception. */
    void publish(Target plane, GuestEvent event);

    /** Asked before each event, so it should be quick. */
    default boolean serves(Target plane) {
        return true;
    }
}
