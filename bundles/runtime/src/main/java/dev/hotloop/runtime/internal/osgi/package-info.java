/** Ties the runtime to the service registry. */
@NullMarked
package dev.hotloop.runtime.internal.osgi;

import org.jspecify.annotations.NullMarked;
