package dev.hotloop.deployer.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives the root cause of a failure in one line. */
final class Causes {
    private static final Pattern CAUSE = Pattern.compile("(?m)^Caused by: (.*)$");
    private static final Pattern PACKAGE = Pattern.compile("^([a-z0-9_]+\\.)+(?=[A-Z])");
    private static final int DEEPEST = 20;

    private Causes() {}

    static String of(Throwable failure) {
        Throwable root = failure;
        for (int depth = 0; depth < DEEPEST && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return ofTrace(root.toString());
    }

    /** @param trace a printed stack trace, which is all that SCR keeps of a failure */
    static String ofTrace(String trace) {
        String line = trace.lines().findFirst().orElse("");
        for (Matcher cause = CAUSE.matcher(trace); cause.find(); ) {
            line = cause.group(1);
        }
        return withoutStop(PACKAGE.matcher(line).replaceFirst(""));
    }

    /** For a text that goes on in a longer sentence. */
    static String withoutStop(String text) {
        return text.strip().replaceFirst("\\.$", "");
    }
}
