/**
 * What the runtime, the test kit and the build's checks read from a definition. Not for controllers: it changes with
 * any release. It is exported only because the test kit and the host that it starts must share these classes.
 */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("0.1.0")
@NullMarked
package dev.hotloop.runtime.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
