/** A stand-in for the service that guests report to, and for the guests' side of it. */
@NullMarked
package dev.hotloop.simulator.internal.plane;

import org.jspecify.annotations.NullMarked;
