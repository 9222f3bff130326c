/** Which version on which host gets a workspace. Immutable values and pure functions over ids. */
@NullMarked
package dev.hotloop.runtime.internal.routing;

import org.jspecify.annotations.NullMarked;
