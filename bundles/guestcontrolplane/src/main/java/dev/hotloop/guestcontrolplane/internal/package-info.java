/** The controller, its settings and the writes that it makes for planes. */
@NullMarked
package dev.hotloop.guestcontrolplane.internal;

import org.jspecify.annotations.NullMarked;
