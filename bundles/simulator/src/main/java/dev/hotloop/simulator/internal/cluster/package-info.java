/** Plays what a Cluster waits for: the host supervisor, Postgres, OpenBao and the node market. */
@NullMarked
package dev.hotloop.simulator.internal.cluster;

import org.jspecify.annotations.NullMarked;
