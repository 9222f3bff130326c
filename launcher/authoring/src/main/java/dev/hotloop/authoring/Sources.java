package dev.hotloop.authoring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The state of a project's files at one moment. Comparing states finds a save on every file system and with every
 * editor, which change notifications do not.
 */
record Sources(String pom, Map<Path, String> files) {

    /** Empty if a file went while it was looked at, as happens in the middle of a save. */
    static Optional<Sources> of(Path folder) {
        try {
            Map<Path, String> files = new HashMap<>();
            for (Path file : under(folder.resolve("src/main"))) {
                files.put(file, stamp(file));
            }
            return Optional.of(new Sources(stamp(folder.resolve("pom.xml")), files));
        } catch (IOException | UncheckedIOException midSave) {
            return Optional.empty();
        }
    }

    /** The files in a folder, which may be absent, without editors' own. */
    static List<Path> under(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder.resolve("."))) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> !file.getFileName().toString().matches("[.#].*|.*~"))
                    .map(Path::normalize)
                    .sorted()
                    .toList();
        }
    }

    private static String stamp(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return attributes.lastModifiedTime() + " " + attributes.size();
    }
}
