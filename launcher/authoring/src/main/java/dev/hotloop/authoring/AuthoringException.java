package dev.hotloop.authoring;

import org.jspecify.annotations.Nullable;

/** The message names the cause and the remedy. That of a failed build has the compiler's or Maven's lines as well. */
public final class AuthoringException extends RuntimeException {
    public AuthoringException(String message) {
        this(message, null);
    }

    public AuthoringException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
