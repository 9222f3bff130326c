/** Where log lines go and what they look like. */
@NullMarked
package dev.hotloop.framework.logs;

import org.jspecify.annotations.NullMarked;
