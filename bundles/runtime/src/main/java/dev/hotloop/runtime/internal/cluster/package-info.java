/** One API server, with its transport, topology and caches. */
@NullMarked
package dev.hotloop.runtime.internal.cluster;

import org.jspecify.annotations.NullMarked;
