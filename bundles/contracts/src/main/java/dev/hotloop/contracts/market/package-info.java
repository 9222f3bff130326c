/**
 * How the market's roles reach their objects. A role writes through a {@link
 * dev.hotloop.contracts.market.BidderIntents} or {@link dev.hotloop.contracts.market.RequesterIntents} handle, and hears
 * of changes by publishing a {@link dev.hotloop.contracts.market.Subscriber} service. Both keep working when the
 * marketintents bundle is replaced.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.hotloop.contracts.market;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
