package dev.hotloop.suite.authors;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the tutorials as a reader would, with the unpacked archive and a demo of its own. */
class TutorialTest {
    private static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

    /** A block of commands, or a file's content after its name. */
    private static final Pattern BLOCK = Pattern.compile("(?s)(?:`([^`\\s]+)`:\n\n)?```(\\w+)\n(.*?)```");

    private static final String SWAPPED = "running the new code";

    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>();
    final Deque<Program> terminals = new ArrayDeque<>();
    final Map<String, Program> byCommand = new HashMap<>();

    @AfterEach
    void closeTerminals() throws InterruptedException {
        for (Program terminal : terminals) {
            terminal.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"tutorial.md, Profile", "database-tutorial.md, Database"})
    void itsControllerIsInTheExampleBundle(String page, String kind) throws IOException {
        for (String name : List.of(kind + ".java", kind + "Controller.java")) {
            Path source = CHECKOUT.resolve("bundles/example/src/main/java/dev/hotloop/example/internal/" + name);
            assertThat(blocks(page))
                    .map(block -> block.group(3))
                    .contains(Files.readString(source)
                            .replace("dev.hotloop.example.internal", "com.example." + kind.toLowerCase(Locale.ROOT))
                            .replace("example.hotloop.dev", "example.com"));
        }
    }

    @Test
    @Tag("full")
    void theDatabaseProvidersCommandsWork() throws Exception {
        follow("database-tutorial.md");
    }

    @Test
    @Tag("full")
    void itsCommandsWorkAndDevCopesWithMistakesAndLibraries() throws Exception {
        follow("tutorial.md");

        Program dev = byCommand.get("hotloop dev greeting");
        Path controller = folder.resolve("greeting/src/main/java/com/example/greeting/GreetingController.java");
        aCompileErrorIsShownAndTheLastGoodVersionStays(dev, controller);
        aLibraryWorks();
        aFailingReconcileAndItsRollbackAreShown(dev, controller);
    }

    private void follow(String page) throws Exception {
        unpack();
        for (MatchResult block : blocks(page)) {
            if (block.group(2).equals("sh")) {
                for (String line : block.group(3).lines().toList()) {
                    type(line);
                    if (line.endsWith("# shows Hello, world")) {
                        walkTheReadme("A plan catches a mistake", 2);
                        walkTheReadme("A bad version is stopped in its first wave", 1);
                        type(line);
                    }
                }
            } else {
                Files.writeString(folder.resolve(block.group(1)), block.group(3));
            }
        }
    }

    /** Only the section's last command shows its output, and ends with that status. */
    private void walkTheReadme(String heading, int status) throws Exception {
        String walk = Files.readString(CHECKOUT.resolve("README.md"))
                .split("### " + heading + "\n(?s:.*?)```console\n", 2)[1]
                .split("```", 2)[0]
                .replace("$ launcher/", "$ ");
        int last = walk.lastIndexOf("$ ");
        for (String line : walk.substring(0, last).lines().toList()) {
            type(line.substring("$ ".length()));
        }
        String[] commandAndOutput = walk.substring(last + "$ ".length()).split("\n", 2);

        assertThat(withoutHashes(start(commandAndOutput[0]).endsWith(status)))
                .endsWith(withoutHashes(commandAndOutput[1]));
    }

    private static String withoutHashes(String output) {
        return output.replaceAll("\\+[0-9a-f]{8}", "");
    }

    private void aCompileErrorIsShownAndTheLastGoodVersionStays(Program dev, Path controller) throws Exception {
        replace(controller, "object.spec().who()", "org.apache.commons.text.WordUtils.swapCase(object.spec().who())");

        dev.awaitOutput("the last good version keeps running");
        assertThat(dev.output()).containsPattern("GreetingController.java:\\d+: error: package");
        type("kubectl --context root:shop patch greeting first --type merge -p '{\"spec\": {\"who\": \"moon\"}}'");
        type("kubectl --context root:shop get greetings # shows Howdy, moon");
        assertThat(dev.output().lines()).containsOnlyOnce("reading pom.xml with Maven");
    }

    /** It needs a second library, which the project does not name. */
    private void aLibraryWorks() throws Exception {
        replace(folder.resolve("greeting/pom.xml"), "<dependencies>", """
                <dependencies><dependency>
                  <groupId>org.apache.commons</groupId><artifactId>commons-text</artifactId><version>1.12.0</version>
                </dependency>""");

        type("kubectl --context root:shop get greetings # shows Howdy, MOON");
    }

    private void aFailingReconcileAndItsRollbackAreShown(Program dev, Path controller) throws Exception {
        replace(controller, "return Result.done();", """
                client.apply(new io.fabric8.kubernetes.api.model.SecretBuilder()
                        .withNewMetadata().withNamespace("default").withName("unclaimed").endMetadata().build());
                return Result.done();""");

        dev.awaitOutput("Rolled greeting back");
        assertThat(dev.output()).containsPattern("it failed on root:\\w+ first.*(?i:claim)");
    }

    private void unpack() throws Exception {
        Path place = Files.createDirectory(folder.resolve("with a space"));
        try (var archives = Files.newDirectoryStream(CHECKOUT.resolve("launcher/distribution/target"), "*.tar.gz")) {
            Program.start(
                            place,
                            "tar",
                            "--strip-components=1",
                            "-xzf",
                            archives.iterator().next())
                    .endsWith(0);
        }
        environment.put("PATH", place.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        environment.put("HOTLOOP_HOME", folder.resolve("home").toString());
    }

    private void type(String written) throws Exception {
        String[] parts =
                written.replace("~/.hotloop", environment.get("HOTLOOP_HOME")).split(" +# (shows|fails with) ");
        String command = parts[0];
        if (command.startsWith("export ")) {
            String[] assignment = command.substring("export ".length()).split("=", 2);
            environment.put(assignment[0], assignment[1]);
        } else if (command.startsWith("hotloop demo")) {
            leaveRunning(command).awaitOutput("hotloop ready");
        } else if (command.startsWith("hotloop dev")) {
            Program dev = leaveRunning(command);
            dev.awaitOutput("waiting for a save");
            assertThat(dev.output()).contains(SWAPPED);
        } else if (written.contains("# fails with ")) {
            assertThat(start(command).endsWith(1)).contains(parts[1]);
        } else if (command.contains(" get ")) {
            eventually(() -> assertThat(start(command).endsWith(0)).contains(parts[1]));
        } else {
            assertThat(start(command).endsWith(0)).contains(parts.length > 1 ? parts[1] : "");
        }
    }

    private Program leaveRunning(String command) throws IOException {
        Program terminal = start(command);
        terminals.push(terminal);
        byCommand.put(command, terminal);
        return terminal;
    }

    private Program start(String command) throws IOException {
        return Program.start(folder, environment, "sh", "-c", "exec " + command);
    }

    private static void replace(Path file, String text, String with) throws IOException {
        assertThat(file).content().contains(text);
        Files.writeString(file, Files.readString(file).replace(text, with));
    }

    private static List<MatchResult> blocks(String page) throws IOException {
        return BLOCK.matcher(Files.readString(CHECKOUT.resolve("docs").resolve(page)))
                .results()
                .toList();
    }
}
