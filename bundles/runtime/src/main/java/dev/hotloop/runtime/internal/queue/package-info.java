/** The work queue. It has no threads, lock or clock of its own. */
@NullMarked
package dev.hotloop.runtime.internal.queue;

import org.jspecify.annotations.NullMarked;
