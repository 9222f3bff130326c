/** Snapshots and events for tools that show or steer a host. Only the runtime makes them; later releases may add components. */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("1.0.0")
@NullMarked
package dev.hotloop.runtime.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
