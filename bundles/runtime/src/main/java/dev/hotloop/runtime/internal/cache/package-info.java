/** One list and watch per endpoint and kind, kept as immutable JSON. */
@NullMarked
package dev.hotloop.runtime.internal.cache;

import org.jspecify.annotations.NullMarked;
