package dev.hotloop.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Notes which processes serve a directory, so that the next start can end those that outlived their JVM. */
final class PidFiles {
    /** Two JVMs may disagree this much about when one process started, as each reads the boot time for itself. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    private PidFiles() {}

    static Path write(Path directory, String name, ProcessHandle process) throws IOException {
        long started = process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
        return Files.writeString(directory.resolve(name + ".pid"), process.pid() + " " + started + "\n");
    }

    /** The caller must hold the directory's lock, which proves that whoever wrote the files is gone. */
    static void endOrphans(Path directory) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.pid")) {
            for (Path file : files) {
                orphan(new String(Files.readAllBytes(file), UTF_8).strip(), directory)
                        .ifPresent(process -> {
                            process.destroyForcibly();
                            process.onExit()
                                    .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                                    .join();
                        });
                Files.delete(file);
            }
        }
    }

    /** Process ids are reused and directories copied, so the start time and the command line must match too. */
    private static Optional<ProcessHandle> orphan(String record, Path directory) {
        if (!record.matches("[0-9]{1,18} [0-9]{1,18}")) {
            return Optional.empty();
        }
        int space = record.indexOf(' ');
        Instant started = Instant.ofEpochMilli(Long.parseLong(record.substring(space + 1)));
        return ProcessHandle.of(Long.parseLong(record.substring(0, space)))
                .filter(process -> process.info()
                        .startInstant()
                        .filter(actual ->
                                Duration.between(started, actual).abs().compareTo(CLOCK_SLACK) <= 0)
                        .isPresent())
                .filter(process -> process.info().commandLine().orElse("").contains(directory + "/"));
    }
}
