/** Which hubs are open and where, across swaps and hosts. */
@NullMarked
package dev.hotloop.guestcontrolplane.internal.hub;

import org.jspecify.annotations.NullMarked;
