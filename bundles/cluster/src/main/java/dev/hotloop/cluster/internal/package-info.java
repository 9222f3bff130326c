/** Finds Clusters, routes events to them and calls the Pass. What a Cluster is made of is the Pass's business. */
@NullMarked
@Uses(export = {Exports.ATPROTO_IDENTITIES, Exports.CLUSTERS, Exports.HOST_PROCESSES})
package dev.hotloop.cluster.internal;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.schema.Uses;
import org.jspecify.annotations.NullMarked;
