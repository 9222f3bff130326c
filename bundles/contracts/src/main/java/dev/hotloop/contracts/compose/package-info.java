/**
 * What other bundles see of compose. A {@link dev.hotloop.contracts.compose.Recipe} adds a root kind, and a
 * {@link dev.hotloop.contracts.compose.Composer} lends the single steps to a controller with a loop of its own.
 */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("1.1.0")
@NullMarked
package dev.hotloop.contracts.compose;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
