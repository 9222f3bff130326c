/** One hub's directory of durable queues. It knows nothing of OSGi or the server. */
@NullMarked
package dev.hotloop.guestcontrolplane.internal.store;

import org.jspecify.annotations.NullMarked;
