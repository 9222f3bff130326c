/**
 * For tools that show or steer a host. Start at {@link dev.hotloop.runtime.admin.Admin}. Only the runtime makes these
 * records, and later releases may add components.
 */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("1.1.0")
@NullMarked
package dev.hotloop.runtime.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
