package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The hotloop command as a user runs it, in a working folder and with a home of its own. */
record Cli(Path script, Path folder, Map<String, String> environment) {
    static Cli in(Path folder) {
        return new Cli(Program.HOTLOOP, folder, Map.of());
    }

    Path home() {
        return folder.resolve("my home");
    }

    Program start(Object... words) throws IOException {
        Map<String, String> all = new HashMap<>(environment);
        all.put("HOTLOOP_HOME", home().toString());
        // These hosts are short-lived, and the full compiler would only slow their start.
        all.merge("HOTLOOP_JAVA_OPTS", "-XX:TieredStopAtLevel=1", (given, ours) -> given + " " + ours);
        return Program.start(
                folder, all, Stream.concat(Stream.of(script), Stream.of(words)).toArray());
    }

    String run(Object... words) throws Exception {
        return start(words).endsWith(0);
    }

    /** Requires that the command fails with a single line, and gives that line. */
    String refusal(Object... words) throws Exception {
        String output = start(words).endsWith(1);
        assertThat(output).hasLineCount(1).doesNotContain("Exception");
        return output;
    }

    JsonNode status() throws Exception {
        return JsonMapper.shared().readTree(run("ctl", "status", "-o", "json"));
    }

    Web web() throws Exception {
        return new Web(status().path("http").asString());
    }

    static void awaitReady(Program program) throws IOException {
        eventually(() -> assertThat(
                        !program.process().isAlive() || program.output().contains("hotloop ready"))
                .as("%s", program.output())
                .isTrue());
        assertThat(program.output()).containsPattern("(?m)^hotloop ready");
    }

    void signal(String name, Program program) throws Exception {
        Program.start(
                        folder,
                        "sh",
                        "-c",
                        "kill -" + name + " " + program.process().pid())
                .endsWith(0);
    }
}
