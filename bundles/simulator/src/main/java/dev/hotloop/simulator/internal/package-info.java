/**
 * Stand-ins for the controllers outside this project, for the demo and the tests. They start no process and no VM, and
 * speak to no network: they only write the status that the real ones would. Each area has a package below this one.
 */
@NullMarked
@Uses(
        export = {
            Exports.APPLICATIONS,
            Exports.CLUSTERS,
            Exports.COMPUTE_CONTRACTS,
            Exports.COMPUTE_VMS,
            Exports.EXPOSURES,
            Exports.HOST_PROCESSES,
            Exports.MARKET_IDENTITIES,
            Exports.POLICY
        })
package dev.hotloop.simulator.internal;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.schema.Uses;
import org.jspecify.annotations.NullMarked;
