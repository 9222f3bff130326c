/** Reaches the shell of a running host through the socket in its home. */
@NullMarked
package dev.hotloop.console;

import org.jspecify.annotations.NullMarked;
