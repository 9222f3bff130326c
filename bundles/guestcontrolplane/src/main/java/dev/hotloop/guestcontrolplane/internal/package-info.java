/** The controller, its settings and the writes that it makes for planes. */
@NullMarked
@Uses(
        export = {
            Exports.APPLICATIONS,
            Exports.COMPUTE_VMS,
            Exports.EXPOSURES,
            Exports.HOST_PROCESSES,
            Exports.MARKET_IDENTITIES
        })
package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.schema.Uses;
import org.jspecify.annotations.NullMarked;
