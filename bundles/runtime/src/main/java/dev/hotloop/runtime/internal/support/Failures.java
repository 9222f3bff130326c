package dev.hotloop.runtime.internal.support;

import dev.hotloop.runtime.ApiException;
import org.jspecify.annotations.Nullable;

/** Turns a throwable into text. The runtime keeps only the text, since a throwable holds on to its bundle. */
public final class Failures {
    private static final int LONGEST = 2000;
    private static final int DEEPEST_CAUSE = 16;

    private Failures() {}

    /** One line of bounded length. */
    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        String text;
        if (failure instanceof ApiException) {
            text = String.valueOf(message);
        } else {
            text = failure.getClass().getSimpleName() + (message == null ? "" : ": " + message);
            Throwable cause = failure.getCause();
            if (message == null && cause != null) {
                text += ": " + cause;
            }
        }
        String line = text.strip().replaceAll("\\s*\\R\\s*", " ");
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "..." : line;
    }

    /** Whether the failure, or one of its causes, is a server or provider that could not answer. */
    public static ApiException.@Nullable Unavailable outage(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof ApiException.Unavailable unavailable) {
                return unavailable;
            }
        }
        return null;
    }
}
