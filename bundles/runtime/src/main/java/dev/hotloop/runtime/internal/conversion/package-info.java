/** Converts objects between the versions of a kind, so that no value is lost. */
@NullMarked
package dev.hotloop.runtime.internal.conversion;

import org.jspecify.annotations.NullMarked;
