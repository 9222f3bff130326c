/** The state that outlives a controller's code, and the one decision of which code gets a key. */
@NullMarked
package dev.hotloop.runtime.internal.slot;

import org.jspecify.annotations.NullMarked;
