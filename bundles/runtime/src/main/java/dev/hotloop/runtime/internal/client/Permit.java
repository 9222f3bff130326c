package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;

/** The right of some code to write. Thread-safe. */
@FunctionalInterface
public interface Permit {
    /**
     * Asked just before each write is sent.
     *
     * @return why the code may write no more, or empty. It becomes an {@link ApiException.Fenced}.
     */
    String refusal();

    /** Whether a queue runs this code again after a failure. It then gets a 429 at once, and no worker sleeps. */
    default boolean isRetried() {
        return false;
    }

    /** Hears the stamp that the watch event of a write will have. */
    default void wrote(long stamp) {}
}
