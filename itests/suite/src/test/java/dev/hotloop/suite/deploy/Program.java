package dev.hotloop.suite.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test has started, with all its output in a file. Closing ends it and its children. */
public record Program(Process process, Path log) implements AutoCloseable {
    /** The checkout's command. */
    public static final Path HOTLOOP =
            Path.of("../../launcher/hotloop").toAbsolutePath().normalize();

    public static Program start(Path folder, Map<String, String> environment, Object... words) throws IOException {
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(words).map(Object::toString).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("HOTLOOP_NO_BUILD", "1");
        builder.environment().putAll(environment);
        if (!environment.containsKey("XDG_CACHE_HOME")) {
            // With this option no training run outlives the test, or writes to the user's cache.
            builder.environment().merge("HOTLOOP_JAVA_OPTS", "-Xshare:auto", (given, ours) -> given + " " + ours);
        }
        Process process = builder.start();
        process.getOutputStream().close();
        return new Program(process, log);
    }

    public static Program start(Path folder, Object... words) throws IOException {
        return start(folder, Map.of(), words);
    }

    public String output() throws IOException {
        return Files.readString(log);
    }

    public void awaitOutput(String text) {
        Operator.eventually(() -> assertThat(output()).contains(text));
    }

    /** Waits for its end, requires that exit status, and returns the output. */
    public String endsWith(int status) throws IOException, InterruptedException {
        try (Program self = this) {
            assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("it has ended").isTrue();
            assertThat(process.exitValue()).as("the status after: %s", output()).isEqualTo(status);
            return output();
        }
    }

    public void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Override
    public void close() throws InterruptedException {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroy();
        if (!process.waitFor(1, TimeUnit.MINUTES)) {
            kill();
        }
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
