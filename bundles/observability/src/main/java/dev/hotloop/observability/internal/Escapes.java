package dev.hotloop.observability.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes text that a tenant may have written. */
final class Escapes {
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Escapes() {}

    /** Escapes the characters that would break the line, control a terminal or reorder the text around them. */
    static String line(String text) {
        return HIDDEN.matcher(text)
                .replaceAll(hidden -> Matcher.quoteReplacement(
                        hidden.group().equals("\n")
                                ? "\\n"
                                : "\\u%04x".formatted(hidden.group().codePointAt(0))));
    }
}
