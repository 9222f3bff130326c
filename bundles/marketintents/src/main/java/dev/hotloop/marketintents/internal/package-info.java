/**
 * Tells the market's roles of their objects, and makes their writes. It makes no market decision.
 *
 * <p>A reconcile only drops the object into the {@code Mailbox} of each subscriber, whose own dispatcher makes the calls.
 * So no worker ever waits for a subscriber, and neither does a swap. What a later version cannot learn from the cache
 * is kept in the subscriber's {@code Ledger}.
 */
@NullMarked
@Uses(
        export = {
            Exports.APPLICATIONS,
            Exports.COMPUTE_CONTRACTS,
            Exports.COMPUTE_VMS,
            Exports.EXPOSURES,
            Exports.MARKET_IDENTITIES
        })
package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.Exports;
import dev.hotloop.runtime.schema.Uses;
import org.jspecify.annotations.NullMarked;
