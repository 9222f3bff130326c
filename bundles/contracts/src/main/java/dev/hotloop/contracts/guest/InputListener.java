package dev.hotloop.contracts.guest;

import dev.hotloop.runtime.Target;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Publish one as a service to follow the feeds of all planes. It must be thread-safe: it gets one call at a time in each
 * workspace, and calls for several workspaces at once. It may use handles, and may block until the setting
 * {@code callSeconds} interrupts it. The calls about one plane come in order and never overlap, not even across a swap
 * of the provider. A call that throws is repeated with back-off, with the latest state.
 */
@ConsumerType
@FunctionalInterface
public interface InputListener {
    /**
     * Called with the present inputs when the listener appears, then after each change. A slow listener skips to the
     * latest value. A new version of the provider repeats the present one.
     */
    void changed(Target plane, Inputs inputs) throws Exception;

    /** The plane of the last {@link #changed} was deleted. This comes before any inputs of a successor. */
    default void gone(Target plane) throws Exception {}
}
