/** From a change in the cache to one reconcile: event filter, mappers, queue, workers and deadlines. */
@NullMarked
package dev.hotloop.runtime.internal.dispatch;

import org.jspecify.annotations.NullMarked;
