package dev.hotloop.runtime;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Records Events about one object, which {@code kubectl describe} shows. The controller's kind needs
 * {@code @Claim(resource = "events")}.
 *
 * <p>A call returns at once and never fails: the host sends the Event later, even after a swap, and logs what it cannot
 * send. A repeat raises the count of the first Event. Events are limited in rate, and dropped if too many wait, so
 * nothing should depend on one. A dry run or a plan records none.
 */
@ProviderType
public interface EventRecorder {
    /**
     * @param reason one word for programs, such as {@code Provisioned}; cut to 128 characters
     * @param message cut to 1,024 characters
     */
    void normal(String reason, String message);

    /** Like {@link #normal}, for something that the tenant should look into. */
    void warning(String reason, String message);
}
