/**
 * What other bundles can plug into the cluster controller: a {@link dev.hotloop.contracts.cluster.Pass} in place of the
 * default one, or a {@link dev.hotloop.contracts.cluster.Demand} or {@link dev.hotloop.contracts.cluster.Probe} for it.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.hotloop.contracts.cluster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
