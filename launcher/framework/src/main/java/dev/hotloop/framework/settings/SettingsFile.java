package dev.hotloop.framework.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file of {@code key = value} lines in UTF-8. {@link Properties} reads each line on its own, so that a mistake has a
 * line number. A value may be quoted or followed by a comment, and a backslash is an ordinary character.
 *
 * @param text null if the file cannot be read
 */
record SettingsFile(String name, @Nullable String text) {
    static final String SUFFIX = ".cfg";

    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern QUOTED = Pattern.compile("(?:\"([^\"]*)\"|'([^']*)')\\s*(?:#.*)?");
    private static final Pattern COMMENT = Pattern.compile("(^|\\s+)#.*");

    /** Editors' backups, the hidden entries of a mounted ConfigMap, notes, and the shell's SSH keys. */
    private static final Pattern SKIPPED = Pattern.compile("[.#].*|.*(~|\\.(bak|orig|old|swp|tmp|md))|authorized_keys");

    /** A line that is neither blank nor a comment. Its key is empty if it is not a setting. */
    record Line(int number, String key, String value, String text) {}

    /** The files of a directory, which may be absent, sorted by name. */
    static List<SettingsFile> readAll(Path directory) throws IOException {
        try (Stream<Path> files = Files.notExists(directory) ? Stream.empty() : Files.list(directory)) {
            return files.filter(file -> !Files.isDirectory(file))
                    .filter(file ->
                            !SKIPPED.matcher(file.getFileName().toString()).matches())
                    .sorted()
                    .map(file -> new SettingsFile(file.getFileName().toString(), read(file)))
                    .toList();
        }
    }

    private static @Nullable String read(Path file) {
        if (!Files.isRegularFile(file)) {
            return null;
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES);
            return bytes.length < MAX_BYTES ? new String(bytes, UTF_8) : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** The name without its suffix. */
    String pid() {
        return name.substring(0, name.length() - SUFFIX.length());
    }

    List<Line> lines() {
        // Text that was pasted from a web page or joined from two files has no-break spaces and byte order marks.
        List<String> all = text == null
                ? List.of()
                : text.replace('\u00a0', ' ').replace("\ufeff", "").lines().toList();
        List<Line> lines = new ArrayList<>();
        for (int number = 1; number <= all.size(); number++) {
            String line = all.get(number - 1).strip();
            if (!line.isEmpty() && !line.startsWith("#")) {
                lines.add(parse(number, line));
            }
        }
        return lines;
    }

    private static Line parse(int number, String line) {
        Properties parsed = new Properties();
        try {
            parsed.load(new StringReader(line.replace("\\", "\\\\")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Properties would take a lone word for a key with an empty value.
        String key = parsed.stringPropertyNames().stream()
                .filter(unused -> line.contains("=") || line.contains(":"))
                .findFirst()
                .orElse("");
        return new Line(number, key, unquote(parsed.getProperty(key, "")), line);
    }

    /** A line that reads back as this key and value. */
    static String format(String key, String value) {
        String quote = unquote(value).equals(value) ? "" : value.contains("\"") ? "'" : "\"";
        return key + " = " + quote + value + quote;
    }

    /** The value without its quotes, and without the comment that follows it. */
    static String unquote(String value) {
        Matcher quoted = QUOTED.matcher(value);
        return quoted.matches()
                ? quoted.group(quoted.start(1) >= 0 ? 1 : 2)
                : COMMENT.matcher(value).replaceFirst("").strip();
    }
}
