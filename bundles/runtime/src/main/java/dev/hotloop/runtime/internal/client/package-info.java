/** Reads and writes for one workspace, alike on both write routes. */
@NullMarked
package dev.hotloop.runtime.internal.client;

import org.jspecify.annotations.NullMarked;
