package dev.hotloop.deployer;

import org.osgi.annotation.versioning.ConsumerType;

/** Whoever asks for a change. Calls may come on another thread. */
@ConsumerType
@FunctionalInterface
public interface Caller {
    /** The name under which the history records the change. */
    String name();

    /** Hears why the change is taking its time. */
    default void tell(String progress) {}

    /**
     * Bundles are about to restart. If the caller's is among them its call never returns, and once restarted it can
     * learn the outcome from {@link Deployer#await}.
     */
    default void restarting(String changeId) {}
}
