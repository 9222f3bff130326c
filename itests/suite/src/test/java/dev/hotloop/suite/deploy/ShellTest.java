package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.console.Ctl;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Result;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ShellTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with().features("base").exports("notes");

    @TempDir
    static Path jars;

    static Workspace workspace;
    static Operator operator;
    static Note first;

    @BeforeAll
    static void runAController() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        workspace = hotloop.workspace();
        operator = new Operator(hotloop.host().home());
        operator.runs("deploy", StamperJar.labelled("one").writeTo(jars));
        first = workspace.create(Note.of("first", 1));
        workspace.await(first, live -> assertThat(live.status()).isNotNull());
    }

    @Test
    void listingsHaveTheFieldsThatScriptsRelyOn() {
        JsonNode stamper = operator.controller("stamper");
        assertThat(stamper.propertyNames()).contains("queued", "reconciles", "errors");
        assertThat(stamper.path("bundle").asString()).isEqualTo("stamper");
        assertThat(stamper.path("version").asString()).matches("1\\.0\\.0\\.one\\+[0-9a-f]{8}");
        assertThat(stamper.path("state").asString()).isEqualTo("running");
        assertThat(stamper.path("source").asString()).isEqualTo("deployed");
        assertThat(operator.json("watches").path(0).propertyNames())
                .contains("export", "kind", "endpoint", "state", "objects", "lists");
        assertThat(operator.json("status").propertyNames()).contains("ready", "http");
        assertThat(operator.json("status").path("pid").asLong())
                .isEqualTo(ProcessHandle.current().pid());
        assertThat(operator.json("workspaces").findValuesAsString("path")).contains(workspace.path());
    }

    @Test
    void everyCommandHasAnExampleAndTakesJsonAndIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../../docs/shell.md"));
        JsonNode commands = operator.json("help");

        assertThat(commands.size()).isGreaterThan(15);
        for (JsonNode command : commands) {
            String name = command.path("name").asString();
            assertThat(operator.runs("help", name)).contains("Example: " + name, "--output");
            assertThat(manual).contains("| `" + name);
        }
    }

    @Test
    void columnsLineUp() {
        List<String> table = operator.runs("watches").lines().toList();

        int column = table.get(0).indexOf("ENDPOINT");
        assertThat(table.subList(1, table.size())).isNotEmpty().allMatch(row -> row.indexOf("https://") == column);
    }

    @Test
    void whyAndQueueExplainAFailingObjectWithoutLettingItsTextSteerTheTerminal(Host host) {
        host.run(Controller.of(
                Definition.of("grumbler", Note.class).backoff(Duration.ofHours(1), Duration.ofHours(1)),
                (request, note, client) -> {
                    throw new ApiException.Invalid("too \u001b[2Jsmall\nforged");
                }));

        eventually(() -> assertThat(operator.runs("why", "grumbler", workspace, "first"))
                .contains("Queued by:", "Failures:", "1 in a row", "Next run:", "error", "small")
                .doesNotContain("\u001b", "\nforged"));
        assertThat(operator.runs("queue", "grumbler")).containsPattern("first +scheduled +1 +in .*small");

        assertThat(operator.runs("reconcile", "grumbler", workspace, "first")).contains("Queued 1 object.");
        eventually(() -> assertThat(operator.json("why", "grumbler", workspace, "first")
                        .at("/0/runs")
                        .size())
                .isEqualTo(2));
    }

    @Test
    void whySaysWhyAnObjectIsNotRunAtAll() {
        assertThat(operator.runs("why", "stamper", workspace, "absent")).containsPattern("State: +idle: .*no ");
        assertThat(operator.runs("why", "stamper", "root:nowhere", "first")).containsPattern("State: +idle: .*notes");

        operator.runs("disable", "stamper");
        assertThat(operator.controller("stamper").path("state").asString()).isEqualTo("disabled");
        workspace.patch(first, "{\"spec\": {\"number\": 7}}");
        eventually(() ->
                assertThat(operator.runs("why", "stamper", workspace, "first")).containsPattern("held: .*disabled"));
        operator.runs("enable", "stamper");
        workspace.await(first, live -> assertThat(live.status().number()).isEqualTo(7));
    }

    @Test
    void aWaitingControllerSaysWhatItWaitsFor(Host host) {
        host.run(idle(Definition.of("no-export", Note.class).export("noets")));
        host.run(idle(Definition.of("no-claim", Kind.of(Secret.class).in("notes"))));

        eventually(() -> assertThat(operator.runs("controllers"))
                .containsPattern("no-export .* waiting .*noets.*hotloop install")
                .containsPattern("no-claim .* waiting .*secrets.*claim"));
        assertThat(operator.runs("status")).containsPattern("Ready: +no").contains("noets");
    }

    @Test
    void featuresStartAndStop() {
        operator.runs("features", "start", "example");
        assertThat(operator.runs("features")).containsPattern("example +started");
        eventually(
                () -> assertThat(operator.controller("profile").path("version").asString())
                        .isNotEmpty());

        operator.runs("features", "stop", "example");
        assertThat(operator.runs("features")).containsPattern("example +stopped");
        eventually(() ->
                assertThat(operator.json("status").path("ready").asBoolean()).isTrue());
    }

    @Test
    void logLevelsAreSetAndTakenBack() {
        assertThat(operator.json("log-level", "com.acme", "debug")
                        .path("com.acme")
                        .asString())
                .isEqualToIgnoringCase("debug");
        assertThat(operator.json("log-level", "com.acme", "default").has("com.acme"))
                .isFalse();
    }

    @Test
    void felixsCommandsTakeABundlesNameAndLoseNoChange() {
        assertThat(operator.runs("lb -s | grep stamper").lines()).hasSize(1);
        assertThat(operator.runs("scr:list")).contains("stamper");

        operator.runs("stop", "stamper");
        workspace.patch(first, "{\"spec\": {\"number\": 8}}");
        operator.runs("start", "stamper");
        workspace.await(first, live -> assertThat(live.status().number()).isEqualTo(8));

        operator.runs("update", "stamper");
        workspace.patch(first, "{\"spec\": {\"number\": 9}}");
        workspace.await(first, live -> assertThat(live.status().number()).isEqualTo(9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate                   | 2 | `help` lists the commands
            why stamper                  | 2 | See `help why`
            controllers -o yaml          | 2 | See `help controllers`
            disable "stamper             | 2 | A quote is not closed
            disable stomper              | 1 | stamper
            rollback stomper             | 1 | Try one of:
            rollback stamper             | 1 | `undeploy stamper`
            deploy absent.jar            | 1 | does not exist
            features start absent        | 1 | example
            log-level com.acme loud      | 1 | debug
            stop absent                  | 1 | `lb` lists them
            """)
    void aMistakeGivesOneLineWithARemedyAndAnExitStatus(String line, int status, String remedy) {
        Operator.Answer answer = operator.tries(line);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.err().lines()).singleElement().asString().contains(remedy);
        assertThat(answer.out()).isEmpty();
    }

    @Test
    void ctlSaysWhenNoHostRuns() {
        Operator.Answer answer = new Operator(jars).tries("status");

        assertThat(answer.status()).isEqualTo(Ctl.NO_HOST);
        assertThat(answer.err()).contains("No host is running", "--home");
    }

    @Test
    void commandsNamesWorkspacesOptionsAndJarsAreCompleted() {
        assertThat(Ctl.complete(operator.home(), List.of("rol"))).containsExactly("rollback");
        assertThat(Ctl.complete(operator.home(), List.of("why", "sta"))).containsExactly("stamper");
        assertThat(Ctl.complete(operator.home(), List.of("why", "stamper", "root:")))
                .contains(workspace.path());
        assertThat(Ctl.complete(operator.home(), List.of("deploy", "--d"))).containsExactly("--dry-run");
        assertThat(Ctl.complete(operator.home(), List.of("deploy", jars + "/o")))
                .containsExactly(jars + "/one.jar");
    }

    @Test
    void everyChangeIsAuditedWithWhoAndWhenAndNoReadIs() throws IOException {
        Path log = operator.home().resolve("log/audit.log");
        Files.delete(log);
        Instant before = Instant.now().minusSeconds(1);

        operator.runs("controllers");
        operator.runs("reconcile", "stamper");
        operator.isRefused("disable", "stomper");
        operator.runs("status; enable stamper");

        List<JsonNode> entries =
                Files.readAllLines(log).stream().map(Json::parse).toList();
        assertThat(entries)
                .map(entry -> entry.path("event").asString() + " "
                        + entry.path("command").asString())
                .containsExactly(
                        "started reconcile stamper",
                        "succeeded reconcile stamper",
                        "started disable stomper",
                        "failed disable stomper",
                        "started status; enable stamper",
                        "succeeded status; enable stamper");
        assertThat(entries).allSatisfy(entry -> {
            assertThat(entry.path("who").asString()).isEqualTo(System.getProperty("user.name"));
            assertThat(Instant.parse(entry.path("time").asString())).isAfter(before);
        });
    }

    @Test
    void aChangeThatCannotBeAuditedIsNotMade() throws IOException {
        Path log = operator.home().resolve("log/audit.log");
        Files.delete(log);
        Files.createDirectory(log);

        String message = operator.isRefused("disable", "stamper");

        Files.delete(log);
        Files.createFile(log);
        assertThat(message).contains("Nothing was done", "audit log");
        assertThat(operator.controller("stamper").path("state").asString()).isEqualTo("running");
    }

    private static <T> Controller<T> idle(Definition<T> definition) {
        return Controller.of(definition, (request, object, client) -> Result.done());
    }
}
