package dev.hotloop.framework;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The jars as they were when this host first needed them. In a checkout the originals are rebuilt while the host runs,
 * and a rollback must still find the code that ran. Thread-safe.
 */
final class JarCopies {
    private final Path directory;
    private final Map<String, Path> bySymbolicName = new ConcurrentHashMap<>();

    JarCopies(Path directory) {
        this.directory = directory;
    }

    Path of(Path jar) {
        return bySymbolicName.computeIfAbsent(Frameworks.symbolicName(jar), name -> {
            try {
                return Files.copy(jar, Files.createDirectories(directory).resolve(name + ".jar"), REPLACE_EXISTING);
            } catch (IOException e) {
                throw new HostException("cannot copy " + jar + " to " + directory + " (" + e + "); make room there", e);
            }
        });
    }

    Optional<Path> made(String symbolicName) {
        return Optional.ofNullable(bySymbolicName.get(symbolicName));
    }
}
