package dev.hotloop.sandbox.internal;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** The user's environment: variables, programs and cache. */
public record UserEnvironment(Map<String, String> environment) {

    /** A variable's value; one that is blank counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    public Optional<Path> onPath(String program) {
        return variable("PATH").stream()
                .flatMap(path -> Arrays.stream(path.split(File.pathSeparator)))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> Path.of(entry, program).toAbsolutePath())
                .filter(UserEnvironment::isProgram)
                .findFirst();
    }

    /** Where fetched programs are kept, for all of this user's sandboxes. */
    public Path cache() {
        return variable("XDG_CACHE_HOME")
                .map(Path::of)
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".cache"))
                .resolve("hotloop")
                .toAbsolutePath();
    }

    public static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
