package dev.hotloop.host;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Escapes text that a tenant may have written, for the log, the shell and the status page. */
public final class Escapes {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Escapes() {}

    /**
     * Escapes, as JSON would, every character that could move the cursor, break the line, hide text or change its
     * direction. Inside a JSON string the result therefore means the same.
     */
    public static String line(String text) {
        return INVISIBLE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escape(found.group())));
    }

    private static String escape(String character) {
        return switch (character) {
            case "\n" -> "\\n";
            case "\r" -> "\\r";
            case "\t" -> "\\t";
            default -> character.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining());
        };
    }
}
