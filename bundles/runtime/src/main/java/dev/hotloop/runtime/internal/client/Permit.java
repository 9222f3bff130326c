package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.ControllerSpec;
import org.jspecify.annotations.Nullable;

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

    /** Not null for planned code: its writes go there and are never sent, and its reads see them. */
    default @Nullable Recording recording() {
        return null;
    }

    /**
     * Called before a delete is sent. It throws to stop the delete. It is not called for a dry run or a recorded delete.
     *
     * @param cached the object as the cache has it, if it does
     */
    default void beforeDelete(ApiResource resource, String workspace, Key key, @Nullable Stored cached) {}

    /** The controller whose code this is, or null for a bundle's own client. */
    default @Nullable ControllerSpec<?> controller() {
        return null;
    }

    /** Hears the stamp that the watch event of a write will have. */
    default void wrote(long stamp) {}
}
