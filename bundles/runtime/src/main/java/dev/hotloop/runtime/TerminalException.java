package dev.hotloop.runtime;

import org.jspecify.annotations.Nullable;

/**
 * A failure of a reconcile that trying again cannot mend, such as a spec that asks for the impossible. The object is not
 * retried, and shows as {@code failed} in {@code why}. Whatever else wakes it still does: a change, a new version, or an
 * operator. It also counts as the cause of another exception.
 */
public class TerminalException extends RuntimeException {
    public TerminalException(String message) {
        super(message);
    }

    public TerminalException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
