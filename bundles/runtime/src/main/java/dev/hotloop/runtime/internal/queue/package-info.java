/** The work queue, which has no threads, lock or clock of its own, and the dispatcher that bundles get on top of it. */
@NullMarked
package dev.hotloop.runtime.internal.queue;

import org.jspecify.annotations.NullMarked;
