package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.function.BooleanSupplier;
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

    /** Whether this is a webhook's client. It stays open although it cannot write, and cannot leave its workspace. */
    default boolean isWebhook() {
        return false;
    }

    /** Not null for planned code: its writes go there and are never sent, and its reads see them. */
    default @Nullable Recording recording() {
        return null;
    }

    /**
     * Called before a delete is sent, and before {@link #refusal}. It is not called for a dry run or a recorded delete.
     *
     * @param target such as "Widget a in root:shop"
     * @param exists asks the server whether the delete would remove anything
     */
    default void beforeDelete(String target, BooleanSupplier exists) {}

    /** The controller whose code this is, or null for a bundle's own client. */
    default @Nullable ControllerSpec<?> controller() {
        return null;
    }

    /** Hears the stamp that the watch event of a write will have. */
    default void wrote(long stamp) {}
}
