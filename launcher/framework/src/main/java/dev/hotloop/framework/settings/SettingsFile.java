package dev.hotloop.framework.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The syntax of a file in {@code etc/}: {@code key = value} lines and {@code #} comments. Unlike in
 * {@link java.util.Properties} a backslash is itself, spaces at the end do not count, and lines are numbered.
 *
 * @param malformed the numbers of the lines that are neither an entry nor a comment
 */
record SettingsFile(List<Entry> entries, List<Integer> malformed) {
    private static final Pattern ENTRY = Pattern.compile("([^\\s=:]+)\\s*[=:]\\s*(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("(?:\"([^\"]*)\"|'([^']*)')\\s*(?:#.*)?");
    private static final Pattern COMMENT = Pattern.compile("(^|\\s+)#.*");

    record Entry(int line, String key, String value) {}

    static SettingsFile parse(String text) {
        List<Entry> entries = new ArrayList<>();
        List<Integer> malformed = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            // Text that was pasted from a web page or joined from two files has no-break spaces and stray BOMs.
            String line = lines.get(number - 1)
                    .replace('\u00a0', ' ')
                    .replace("\ufeff", "")
                    .strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher entry = ENTRY.matcher(line);
            if (entry.matches()) {
                entries.add(new Entry(number, entry.group(1), bare(entry.group(2))));
            } else {
                malformed.add(number);
            }
        }
        return new SettingsFile(List.copyOf(entries), List.copyOf(malformed));
    }

    /** Reads UTF-8, UTF-16 with a BOM, and otherwise Latin-1. */
    static String decode(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
        if (mark == 0xfeff || mark == 0xfffe) {
            return new String(bytes, UTF_16);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, ISO_8859_1);
        }
    }

    /** A line that {@link #parse} reads back as this key and value. */
    static String line(String key, String value) {
        String written = value;
        if (!bare(value).equals(value)) {
            char quote = value.contains("\"") ? '\'' : '"';
            written = quote + value + quote;
        }
        return key + " = " + written;
    }

    /** The value without its quotes, or without the comment that follows it. */
    static String bare(String value) {
        Matcher quoted = QUOTED.matcher(value);
        if (quoted.matches()) {
            return quoted.group(quoted.start(1) >= 0 ? 1 : 2);
        }
        return COMMENT.matcher(value).replaceFirst("").strip();
    }
}
