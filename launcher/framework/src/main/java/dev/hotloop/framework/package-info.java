/** Boots Apache Felix for a home. Start at {@link dev.hotloop.framework.FelixHost}. */
@NullMarked
package dev.hotloop.framework;

import org.jspecify.annotations.NullMarked;
