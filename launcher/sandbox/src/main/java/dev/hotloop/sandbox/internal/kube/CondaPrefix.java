package dev.hotloop.sandbox.internal.kube;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.ServerProcess;
import dev.hotloop.sandbox.internal.UserEnvironment;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A conda environment in the user's cache. It counts only once its installation has finished. */
record CondaPrefix(Path path) {
    /** A file lock keeps other processes out, but throws at another thread of this one. */
    private static final Object INSTALLING = new Object();

    static Optional<Path> installer(UserEnvironment user) {
        return Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> user.onPath(name).stream())
                .findFirst();
    }

    Optional<Path> program(String name) {
        return Optional.of(path.resolve("bin").resolve(name))
                .filter(program -> Files.exists(finished()) && UserEnvironment.isProgram(program));
    }

    /** Installs the packages, unless another sandbox does so first. */
    void install(Path installer, List<String> packages, UserEnvironment user, Lifetime lifetime)
            throws IOException, InterruptedException {
        Files.createDirectories(sibling(".lock").getParent());
        synchronized (INSTALLING) {
            try (FileChannel channel = FileChannel.open(sibling(".lock"), CREATE, WRITE);
                    FileLock unused = channel.lock()) {
                if (!Files.exists(finished())) {
                    deleteRemains();
                    run(installer, packages, user, lifetime);
                    Files.createFile(finished());
                }
            }
        }
    }

    private void run(Path installer, List<String> packages, UserEnvironment user, Lifetime lifetime)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                installer.toString(),
                "create",
                "--yes",
                "--quiet",
                "--prefix",
                path.toString(),
                "--override-channels",
                "--channel",
                "conda-forge"));
        command.addAll(packages);
        Path log = sibling(".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(user.environment());
        Process process = builder.start();
        lifetime.own(process::destroyForcibly);
        process.getOutputStream().close();
        if (process.waitFor() != 0) {
            throw new IOException(
                    installer.getFileName() + " said '" + ServerProcess.lastLineOf(log) + "'; see " + log);
        }
    }

    private void deleteRemains() throws IOException {
        if (Files.exists(path)) {
            try (Stream<Path> files = Files.walk(path)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private Path finished() {
        return path.resolve(".installed");
    }

    private Path sibling(String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }
}
