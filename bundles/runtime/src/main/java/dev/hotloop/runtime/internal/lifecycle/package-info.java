/** The registered controllers, their slots and versions, and the hand-over between versions. */
@NullMarked
package dev.hotloop.runtime.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
