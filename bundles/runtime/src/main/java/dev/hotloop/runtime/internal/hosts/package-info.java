/** How several hosts divide the work, and the decisions that they share. */
@NullMarked
package dev.hotloop.runtime.internal.hosts;

import org.jspecify.annotations.NullMarked;
