/**
 * The HTTPS side of webhooks. {@link dev.hotloop.webhooks.internal.Endpoint} decides when to listen, and the runtime
 * answers the reviews. A host without the setting {@code address} starts no thread here, and loads only the component.
 */
@NullMarked
package dev.hotloop.webhooks.internal;

import org.jspecify.annotations.NullMarked;
