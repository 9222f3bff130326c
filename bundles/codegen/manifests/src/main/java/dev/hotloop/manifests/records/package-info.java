/** Writes the Java records of someone else's kinds, from their schemas: what {@code hotloop generate} does. */
@NullMarked
package dev.hotloop.manifests.records;

import org.jspecify.annotations.NullMarked;
