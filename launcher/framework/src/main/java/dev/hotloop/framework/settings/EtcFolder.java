package dev.hotloop.framework.settings;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What {@code etc/} held at one moment. Two are equal if nothing has changed.
 *
 * @param texts the content of each settings file, by PID
 */
record EtcFolder(Map<String, String> texts, List<String> problems) {
    static final String SUFFIX = ".cfg";

    private static final int MOST_BYTES = 1 << 20;

    /** What editors leave behind, and the hidden entries of a mounted ConfigMap. */
    private static final Pattern NOT_MEANT = Pattern.compile("[.#].*|.*(~|\\.(bak|orig|old|swp|tmp|md))");

    /** What cannot be read keeps the text that it had before. */
    static EtcFolder read(Path etc, Map<String, String> before) {
        Map<String, String> texts = new TreeMap<>();
        List<String> problems = new ArrayList<>();
        List<Path> files;
        try (Stream<Path> listed = Files.list(etc)) {
            files = listed.filter(Files::isRegularFile).sorted().toList();
        } catch (NoSuchFileException e) {
            files = List.of();
        } catch (IOException | UncheckedIOException e) {
            return new EtcFolder(
                    before, List.of("etc/ cannot be read; check its permissions. The last good values stay"));
        }
        for (Path file : files) {
            String name = file.getFileName().toString();
            if (NOT_MEANT.matcher(name).matches()) {
                continue;
            }
            if (!name.endsWith(SUFFIX)) {
                problems.add("etc/" + name + " is ignored; settings go in a file named PID.cfg, as key = value lines");
                continue;
            }
            String pid = name.substring(0, name.length() - SUFFIX.length());
            try {
                texts.put(pid, text(file));
            } catch (IOException e) {
                problems.add("etc/" + name
                        + " cannot be read; it must be readable and under 1 MiB. The last good values stay");
                if (before.containsKey(pid)) {
                    texts.put(pid, before.get(pid));
                }
            }
        }
        return new EtcFolder(texts, problems);
    }

    private static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES);
            if (bytes.length == MOST_BYTES) {
                throw new IOException("too large");
            }
            return SettingsFile.decode(bytes);
        }
    }
}
