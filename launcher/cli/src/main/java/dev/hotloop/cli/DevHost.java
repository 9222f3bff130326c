package dev.hotloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.authoring.AuthoringException;
import dev.hotloop.console.Ctl;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The host in another process, as {@code dev} uses it through {@code ctl}. One thread may deploy while another reports. */
final class DevHost {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final int FAILURES_SHOWN = 5;
    private static final PrintStream DISCARD = new PrintStream(OutputStream.nullOutputStream());

    private final Path home;
    private final Consumer<String> output;

    /** The history's entry for the last good deploy. */
    private volatile @Nullable JsonNode deployed;

    DevHost(Path home, Consumer<String> output) {
        this.home = home;
        this.output = output;
    }

    void requireRunning() {
        if (ask(DISCARD, "status").isEmpty()) {
            throw new AuthoringException("no host is running in " + home
                    + "; start 'hotloop demo' in another terminal, or name the host's home with --home");
        }
    }

    /** The host's progress and error messages go to standard output. */
    void deploy(Path jar) {
        deployed = ask(System.out, "deploy", jar.toString(), "--at-once")
                .orElseThrow(() -> new AuthoringException("the host did not take " + jar.getFileName()));
    }

    /** Reports, once for each deploy, why objects fail and that the version was rolled back. Runs until interrupted. */
    void reportFailures() throws InterruptedException {
        Set<String> reported = new HashSet<>();
        for (JsonNode last = null; ; Thread.sleep(POLL.toMillis())) {
            JsonNode change = deployed;
            if (change == null) {
                continue;
            }
            if (!change.equals(last)) {
                reported.clear();
                last = change;
            }
            Stream.concat(failures(change), rollbacks(change))
                    .filter(reported::add)
                    .forEach(output);
        }
    }

    private Stream<String> failures(JsonNode change) {
        return list("queue", change)
                .map(key -> key.at("/runs/0"))
                .filter(run -> run.path("version").equals(change.path("to"))
                        && run.path("outcome").asString("").equalsIgnoreCase("error"))
                .limit(FAILURES_SHOWN)
                .map(run -> "%s %s fails: %s"
                        .formatted(
                                run.at("/object/workspace").asString(),
                                run.at("/object/name").asString(),
                                run.path("message").asString()));
    }

    private Stream<String> rollbacks(JsonNode change) {
        return list("history", change)
                .dropWhile(entry -> !entry.path("id").equals(change.path("id")))
                .filter(entry -> entry.path("action").asString().equals("rollback"))
                .map(entry -> entry.path("message").asString());
    }

    private Stream<JsonNode> list(String command, JsonNode change) {
        return ask(DISCARD, command, change.path("bundle").asString()).stream().flatMap(JsonNode::valueStream);
    }

    /** Empty if the command failed. */
    private Optional<JsonNode> ask(PrintStream errors, String... words) {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        List<String> command =
                Stream.concat(Stream.of(words), Stream.of("-o", "json")).toList();
        return Ctl.run(home, command, new PrintStream(json, true, UTF_8), errors) == 0
                ? Optional.of(JsonMapper.shared().readTree(json.toByteArray()))
                : Optional.empty();
    }
}
