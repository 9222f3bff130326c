/**
 * The API that controllers are written in. Start at {@link dev.hotloop.runtime.Controller}.
 *
 * <p>A <em>workspace</em> has a readable path, such as {@code root:shop}, and an opaque <em>cluster</em> id. A
 * workspace that is made again keeps its path and gets a new id. An <em>export</em> is a kcp APIExport.
 */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("1.1.0")
@NullMarked
package dev.hotloop.runtime;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
