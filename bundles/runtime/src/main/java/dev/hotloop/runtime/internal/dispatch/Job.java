package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.queue.WorkQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a key.
 *
 * @param place null if the key is {@linkplain Invocations#lend lent}, since the lender keeps its place meanwhile
 */
record Job(Invocation invocation, WorkQueue.Item item, Places.@Nullable Place place) {}
