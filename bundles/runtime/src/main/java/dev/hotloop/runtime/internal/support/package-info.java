/** Small tools and the settings, shared by the rest of the runtime. */
@NullMarked
package dev.hotloop.runtime.internal.support;

import org.jspecify.annotations.NullMarked;
