/** Requests to an API server, and its replies. Knows nothing of kcp. */
@NullMarked
package dev.hotloop.runtime.internal.transport;

import org.jspecify.annotations.NullMarked;
