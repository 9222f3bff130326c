/** Finds Clusters, routes events to them and calls the Pass. What a Cluster is made of is the Pass's business. */
@NullMarked
package dev.hotloop.cluster.internal;

import org.jspecify.annotations.NullMarked;
