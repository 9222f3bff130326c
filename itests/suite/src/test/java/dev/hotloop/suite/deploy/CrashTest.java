package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions that end the JVM, and kills. Each test begins and ends with the version "good". */
@Tag("full")
class CrashTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("notes");

    @TempDir
    static Path folder;

    static Workspace workspace;
    static KillableHost host;
    static Operator operator;

    @BeforeAll
    static void start() throws Exception {
        hotloop.install(StamperJar.manifests(folder));
        workspace = hotloop.workspace();
        host = new KillableHost(folder, hotloop.hostKubeconfig(), hotloop.provider());
        operator = host.operator;
        host.awaitReady();
        operator.runs("deploy", StamperJar.labelled("good").writeTo(folder));
    }

    @AfterEach
    void theGoodVersionServes() {
        workspace.create(Note.of(hotloop.unique("note"), 1));
        workspace.awaitList(Note.class, notes -> assertThat(notes).allMatch(note -> note.isStampedBy("good")));
        assertThat(host.version()).isEqualTo("good");
        workspace.list(Note.class).forEach(workspace::delete);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        host.close();
    }

    @Test
    void aVersionThatFillsTheHeapInItsFirstWaveIsGoneAfterOneStart() throws IOException {
        workspace.await(
                workspace.create(Note.of("last-straw", Stamper.DEADLY)),
                note -> assertThat(note.isStampedBy("good")).isTrue());

        // So often that it would end the good version's own probation, if it counted against that.
        operator.runs("deploy", StamperJar.labelled("before").writeTo(folder));
        operator.runs("deploy", folder.resolve("good.jar"));
        Path greedy = StamperJar.labelled("greedy").fault("fills-heap").writeTo(folder);
        for (int i = 0; i < 3; i++) {
            assertThat(operator.tries("deploy", greedy).status()).isNotZero();
            eventually(() -> assertThat(host.isAlive()).isFalse());
            host.start();
            host.awaitReady();
        }

        assertThat(operator.lastChange().path("outcome").asString()).isEqualTo("failed");
        assertThat(operator.lastChange().path("interrupted").asBoolean()).isTrue();
    }

    @Test
    void aPlanThatFillsTheHeapLeavesNothingBehindAndDoesNotCountAgainstTheVersionOnProbation() throws IOException {
        operator.runs("deploy", StamperJar.labelled("innocent").writeTo(folder));
        workspace.await(
                workspace.create(Note.of("planned", 1)),
                note -> assertThat(note.isStampedBy("innocent")).isTrue());
        Path glutton = StamperJar.labelled("glutton")
                .header("Service-Component", "OSGI-INF/glutton.xml")
                .entry("dev/hotloop/suite/deploy/Glutton.class", StamperJar.bytesOf("Glutton"))
                .entry("OSGI-INF/glutton.xml", """
                        <scr:component xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0' name='glutton'>
                          <service><provide interface='dev.hotloop.runtime.Controller'/></service>
                          <implementation class='dev.hotloop.suite.deploy.Glutton'/>
                        </scr:component>
                        """.getBytes(UTF_8))
                .writeTo(folder);

        assertThat(operator.tries("plan", glutton).status()).isNotZero();
        eventually(() -> assertThat(host.isAlive()).isFalse());
        host.start();
        host.awaitReady();

        assertThat(host.version()).isEqualTo("innocent");
        assertThat(operator.runs("lb")).doesNotContain("glutton");
        Path data = operator.home().resolve("data/deployer");
        assertThat(data.resolve("planning")).doesNotExist();
        assertThat(data.resolve("decisions.json")).content().containsPattern("\"strikes\" *: *0");
        operator.runs("rollback", "stamper");
    }

    @ParameterizedTest
    @ValueSource(strings = {"halts", "exits"})
    void aVersionThatEndsTheJvmOnProbationIsRolledBack(String fault) throws IOException {
        operator.runs("deploy", StamperJar.labelled(fault).fault(fault).writeTo(folder));
        Note deadly = workspace.create(Note.of("last-straw", Stamper.DEADLY));

        int starts = 0;
        while (!isStamped(deadly)) {
            eventually(() -> assertThat(!host.isAlive() || isStamped(deadly)).isTrue());
            if (!host.isAlive()) {
                assertThat(++starts).isLessThanOrEqualTo(3);
                host.start();
            }
        }

        host.awaitReady();
        assertThat(operator.lastChange().path("message").asString())
                .contains("Rolled stamper back from 1.0.0." + fault, "ends the JVM");
    }

    @Test
    void afterAKillTheHistoryIsTrueAndTheProbationGoesOn() throws Exception {
        operator.runs("deploy", StamperJar.labelled("late").fault("fails-new").writeTo(folder));
        host.kill();
        // As if the kill had come between the storing of the version and the end of its history entry.
        Path history = operator.home().resolve("data/deployer/history.json");
        Files.writeString(history, Files.readString(history).replaceFirst("(?s)(.*)\"done\"", "$1\"started\""));
        host.start();
        host.awaitReady();

        assertThat(host.version()).isEqualTo("late");
        assertThat(operator.lastChange().path("outcome").asString()).isEqualTo("done");

        operator.awaitRollback(() -> workspace.create(Note.of(hotloop.unique("new"), 1)));
        assertThat(operator.lastChange().path("message").asString()).contains("failed its probation", "blank");
    }

    private static boolean isStamped(Note note) {
        return workspace.get(Note.class, note.metadata().name()).orElseThrow().isStampedBy("good");
    }
}
