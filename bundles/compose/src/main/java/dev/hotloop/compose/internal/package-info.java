/**
 * The component that runs one controller for each recipe, and its settings.
 */
@NullMarked
@Uses(
        export = {
            Exports.APPLICATIONS,
            Exports.COMPUTE_CONTRACTS,
            Exports.COMPUTE_VMS,
            Exports.EXPOSURES,
            Exports.HOST_PROCESSES,
            Exports.MARKET_IDENTITIES,
            Exports.POLICY
        })
@Uses(
        export = Exports.APPLICATIONS,
        resource = "events",
        verbs = {"get", "create", "patch"})
package dev.hotloop.compose.internal;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.schema.Uses;
import org.jspecify.annotations.NullMarked;
