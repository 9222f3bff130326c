/** fabric8's {@code KubernetesClient}, on top of a {@link dev.hotloop.runtime.Client}. Start at {@link dev.hotloop.runtime.fabric8.Fabric8}. */
@Export(substitution = Export.Substitution.CONSUMER)
@Version("1.0.0")
@NullMarked
package dev.hotloop.runtime.fabric8;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
