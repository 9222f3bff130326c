/** The build step that derives manifests from compiled kinds. */
@NullMarked
package dev.hotloop.manifests.generator;

import org.jspecify.annotations.NullMarked;
