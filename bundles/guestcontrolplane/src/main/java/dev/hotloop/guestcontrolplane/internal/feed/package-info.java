/** Gathers each plane's inputs and delivers them to listeners. */
@NullMarked
package dev.hotloop.guestcontrolplane.internal.feed;

import org.jspecify.annotations.NullMarked;
