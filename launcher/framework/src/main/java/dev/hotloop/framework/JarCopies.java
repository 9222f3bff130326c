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
    private final Map<Path, String> symbolicNames = new ConcurrentHashMap<>();

    JarCopies(Path directory) {
        this.directory = directory;
    }

    Path of(Path jar) {
        return bySymbolicName.computeIfAbsent(symbolicName(jar), name -> {
            try {
                Path copy = Files.createDirectories(directory).resolve(name + ".jar");
                // Comparing with the last host's copy is quicker than writing.
                return Files.isRegularFile(copy) && Files.mismatch(jar, copy) < 0
                        ? copy
                        : Files.copy(jar, copy, REPLACE_EXISTING);
            } catch (IOException e) {
                throw new HostException("cannot copy " + jar + " to " + directory + " (" + e + "); make room there", e);
            }
        });
    }

    /** Reads each manifest once, since that of a signed jar is large. */
    String symbolicName(Path jar) {
        return symbolicNames.computeIfAbsent(jar, Frameworks::symbolicName);
    }

    Optional<Path> made(String symbolicName) {
        return Optional.ofNullable(bySymbolicName.get(symbolicName));
    }
}
