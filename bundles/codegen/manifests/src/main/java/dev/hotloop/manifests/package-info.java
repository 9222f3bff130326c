/** The schemas, exports and claims that a jar carries under {@code META-INF/hotloop/}. */
@NullMarked
package dev.hotloop.manifests;

import org.jspecify.annotations.NullMarked;
