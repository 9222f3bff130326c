package dev.hotloop.suite.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.console.Ctl;
import dev.hotloop.runtime.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** Someone who uses {@code ctl} on the host of a home. */
public record Operator(Path home) {
    public record Answer(int status, String out, String err) {}

    public static void eventually(ThrowingRunnable assertions) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(120))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(assertions);
    }

    public Answer tries(Object... words) {
        return tries(new ByteArrayOutputStream(), words);
    }

    /** @param err gets the command's progress and errors as they come */
    Answer tries(ByteArrayOutputStream err, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Ctl.run(
                home, Stream.of(words).map(Object::toString).toList(), new PrintStream(out), new PrintStream(err));
        return new Answer(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Requires success, and returns the output. */
    public String runs(Object... words) {
        Answer answer = tries(words);
        assertThat(answer.status()).as("%s gave %s", List.of(words), answer).isZero();
        return answer.out();
    }

    /** Requires a failure with one message, and returns that. */
    public String isRefused(Object... words) {
        Answer answer = tries(words);
        List<String> message = answer.err()
                .lines()
                .filter(line -> !line.matches("(Not up yet: |Restarting |In wave ).*"))
                .toList();
        assertThat(answer.status()).as("%s gave %s", List.of(words), answer).isEqualTo(1);
        assertThat(message).hasSize(1);
        return message.get(0);
    }

    public JsonNode json(Object... words) {
        return Json.parse(
                runs(Stream.concat(Stream.of(words), Stream.of("-o", "json")).toArray()));
    }

    public JsonNode controller(String name) {
        return json("controllers")
                .valueStream()
                .filter(controller -> controller.path("name").asString().equals(name))
                .findAny()
                .orElseThrow(() -> new AssertionError("There is no controller " + name));
    }

    JsonNode lastChange() {
        JsonNode history = json("history");
        return history.path(history.size() - 1);
    }

    /** Repeats what a version on probation fails on, until that version has been rolled back. */
    void awaitRollback(Runnable provocation) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(120))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    provocation.run();
                    return lastChange().path("message").asString().contains("failed its probation");
                });
    }

    /** The lines that {@link Stamper} has written. */
    List<String> trace() throws IOException {
        Path file = home.resolve(Stamper.TRACE);
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    void awaitTrace(String start) {
        eventually(() -> assertThat(trace()).anyMatch(line -> line.startsWith(start)));
    }

    void openGate() throws IOException {
        Files.writeString(home.resolve(Stamper.GATE), "");
    }
}
