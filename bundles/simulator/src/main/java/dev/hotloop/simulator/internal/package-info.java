/**
 * Stand-ins for the controllers outside this project, for the demo and the tests. They start no process and no VM, and
 * speak to no network: they only write the status that the real ones would. Each area has a package below this one.
 */
@NullMarked
package dev.hotloop.simulator.internal;

import org.jspecify.annotations.NullMarked;
