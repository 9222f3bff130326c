/** Downloads jars from OCI registries and web servers. Start at {@link dev.hotloop.deployer.internal.source.Downloads}. */
@NullMarked
package dev.hotloop.deployer.internal.source;

import org.jspecify.annotations.NullMarked;
