package dev.hotloop.runtime.internal.support;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.TerminalException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a throwable into text. The runtime keeps only the text, since a throwable holds on to its bundle. */
public final class Failures {
    private static final int LONGEST = 2000;
    private static final int DEEPEST_CAUSE = 16;

    private Failures() {}

    /** One line of bounded length. */
    public static String describe(Throwable failure) {
        return describe(failure, UnaryOperator.identity());
    }

    /** @param mask gets the text before it is joined and cut */
    public static String describe(Throwable failure, UnaryOperator<String> mask) {
        String message = failure.getMessage();
        String text;
        if (failure instanceof ApiException || failure instanceof TerminalException) {
            text = String.valueOf(message);
        } else {
            text = failure.getClass().getSimpleName() + (message == null ? "" : ": " + message);
            Throwable cause = failure.getCause();
            if (message == null && cause != null) {
                text += ": " + cause;
            }
        }
        String line = mask.apply(text).strip().replaceAll("\\s*\\R\\s*", " ");
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "..." : line;
    }

    /** Whether the failure, or one of its causes, is a server or provider that could not answer. */
    public static ApiException.@Nullable Unavailable outage(Throwable failure) {
        return find(failure, ApiException.Unavailable.class);
    }

    /** Whether the failure, or one of its causes, says that it is not to be retried. */
    public static boolean isTerminal(Throwable failure) {
        return find(failure, TerminalException.class) != null;
    }

    /** Whether the failure, or one of its causes, is a write that was refused because the code may write no more. */
    public static boolean isFenced(Throwable failure) {
        return find(failure, ApiException.Fenced.class) != null;
    }

    private static <E extends Throwable> @Nullable E find(Throwable failure, Class<E> type) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                return type.cast(cause);
            }
        }
        return null;
    }
}
