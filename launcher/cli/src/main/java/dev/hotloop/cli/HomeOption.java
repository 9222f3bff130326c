package dev.hotloop.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --home}, with the default that all commands share. */
public final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "Where a host keeps etc/, deploy/, data/ and log/. Default: HOTLOOP_HOME, else ~/.hotloop.")
    private @Nullable String given;

    public Path path() {
        return resolve(given);
    }

    static Path resolve(@Nullable String given) {
        String named = given == null || given.isEmpty() ? System.getenv("HOTLOOP_HOME") : given;
        return expand(named == null || named.isEmpty() ? "~/.hotloop" : named);
    }

    /** Shells leave the tilde of {@code --option=~/path} as it is. */
    static Path expand(String path) {
        Path user = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
        return (path.startsWith("~/") ? user.resolve(path.substring(2)) : Path.of(path))
                .toAbsolutePath()
                .normalize();
    }
}
