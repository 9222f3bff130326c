/**
 * The default Pass. {@link DefaultPass} reads the objects into an {@link Observed}, {@link Planner} turns that and the
 * time into a {@link Plan}, and the plan is written. Deciding touches no server and keeps no state: every clock is a
 * time in an API object, so a plan that is cut short anywhere is picked up by the next.
 */
@NullMarked
package dev.hotloop.cluster.internal.pass;

import org.jspecify.annotations.NullMarked;
