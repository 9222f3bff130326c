/**
 * What the guestcontrolplane bundle offers. A <em>plane</em> is the service that rented machines, its <em>guests</em>,
 * log in and report to.
 *
 * <p>{@link Source}, {@link Guests}, {@link Grants}, {@link Hub} and {@link Events} are handles: open them with {@link
 * dev.hotloop.runtime.Handles} for a {@linkplain Planes#at plane}. {@link InputListener} and {@link EventPublisher} are
 * services that the consumer publishes. Neither sort needs any care when the provider is swapped. While it is disabled
 * or gone, calls fail with {@link dev.hotloop.runtime.ApiException.Unavailable} and can be repeated later.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.hotloop.contracts.guest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
