package dev.hotloop.contracts.guest;

/**
 * An event in a guest's queue.
 *
 * @param seq counts from 1 for each VM, and never changes
 */
public record QueuedEvent(long seq, RequesterEvent event) {}
