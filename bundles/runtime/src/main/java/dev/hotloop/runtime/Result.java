package dev.hotloop.runtime;

import java.time.Duration;

/**
 * How a reconcile ended. To fail, throw: the key is then tried again with back-off. Whatever the result, a new event
 * runs the key again at once. Only {@link Done} lets the finalizer of a deleted object go.
 */
public sealed interface Result {
    /** Nothing is left to do until something changes. */
    record Done() implements Result {}

    /** All is well, but look again after a time, behind any fresh changes. */
    record Refresh(Duration after) implements Result {}

    /** Not finished. The reason shows in {@code why}. The timer means that one missed event cannot stall the object. */
    record Waiting(String reason, Duration recheck) implements Result {}

    static Result done() {
        return new Done();
    }

    /** A period of zero or less turns refreshing off. */
    static Result refreshAfter(Duration period) {
        return period.isZero() || period.isNegative() ? done() : new Refresh(period);
    }

    /** Waits for an event, or 30 seconds. */
    static Result waiting(String reason) {
        return waiting(reason, Duration.ofSeconds(30));
    }

    static Result waiting(String reason, Duration recheck) {
        return new Waiting(reason, recheck);
    }
}
