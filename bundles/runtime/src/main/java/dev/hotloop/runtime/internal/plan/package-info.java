/** Runs a version over the cached objects with its writes recorded, and works out what it would change. */
@NullMarked
package dev.hotloop.runtime.internal.plan;

import org.jspecify.annotations.NullMarked;
