package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A host in a process of its own, which can be killed, and which shares no class with the test. */
@Tag("full")
class HostProcessTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("notes");

    @TempDir
    static Path jars;

    static Workspace workspace;

    @TempDir
    Path folder;

    Operator operator;
    Program host;
    Traffic traffic;

    @BeforeAll
    static void bind() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        workspace = hotloop.workspace();
    }

    @BeforeEach
    void runVersionOne() throws IOException {
        operator = new Operator(folder.resolve("home"));
        start();
        operator.runs("deploy", StamperJar.labelled("one").writeTo(jars));
        traffic = new Traffic(workspace.within(Duration.ofMinutes(3)), hotloop.unique("note"));
        assertThat(traffic.answeredBy()).isEqualTo("one");
    }

    @AfterEach
    void everyChangeWasAnswered() throws InterruptedException {
        try (Program running = host) {
            traffic.close();
        }
    }

    @Test
    void aKillInMidDeployLeavesTheLastVersionThatCameUpAndTheDisabledSet() throws Exception {
        operator.runs("disable", "cluster");
        Path hung = StamperJar.labelled("hung").fault("activation-hangs").writeTo(jars);
        Program deploy = Program.start(folder, Program.HOTLOOP, "ctl", "--home", operator.home(), "deploy", hung);
        operator.awaitTrace("hang hung");

        host.kill();
        assertThat(deploy.endsWith(3)).contains("closed the connection");
        start();

        assertThat(traffic.answeredBy()).isEqualTo("one");
        assertThat(operator.controller("clusterprovider").path("state").asString())
                .isEqualTo("disabled");
        assertThat(operator.lastChange().path("message").asString()).contains("The host stopped during this deploy");
    }

    @Test
    void aNewRuntimeBringsEveryControllerBackAndLastsAndABrokenOneIsTakenOut() throws Exception {
        List<String> controllers = operator.json("controllers").findValuesAsString("name");
        Path broken = changed("runtime", "broken", manifest -> manifest.replace("Service-Component:", "Dropped:"));
        Path newer = changed("runtime", "newer", versioned("0.1.1"));

        assertThat(operator.runs("deploy", newer)).contains("Deployed runtime 0.1.1");
        assertAllRun(controllers);

        host.kill();
        Files.writeString(operator.home().resolve("etc/hotloop.deployer.cfg"), "restartSeconds = 25");
        start();
        assertThat(operator.runs("lb -s | grep dev.hotloop.runtime")).contains("0.1.1");
        assertAllRun(controllers);

        assertThat(operator.isRefused("deploy", broken)).contains("the runtime has not started", "is back");
        assertAllRun(controllers);
    }

    @Test
    void aDeployedJarWinsOverANewerDistributionAndControllersSaysSo() throws Exception {
        operator.runs("deploy", changed("cluster", "older", versioned("0.0.9")));

        host.close();
        start();

        JsonNode cluster = operator.controller("clusterprovider");
        assertThat(cluster.path("version").asString()).startsWith("0.0.9+");
        assertThat(operator.runs("controllers")).contains("the distribution has the newer 0.1.0+");
        operator.runs("undeploy", "cluster");
        assertThat(operator.controller("clusterprovider").path("version"))
                .isEqualTo(cluster.path("newerInDistribution"));
    }

    private void start() throws IOException {
        host = Program.start(
                folder,
                Program.HOTLOOP,
                "run",
                "--no-shell",
                "--feature=clusters",
                "--home=" + operator.home(),
                "--kubeconfig=" + hotloop.hostKubeconfig(),
                "--workspace=" + hotloop.provider());
        host.awaitOutput("hotloop ready");
    }

    private void assertAllRun(List<String> controllers) {
        assertThat(traffic.answeredBy()).isEqualTo("one");
        eventually(() -> assertThat(controllers)
                .contains("stamper", "clusterprovider")
                .allMatch(name ->
                        operator.controller(name).path("state").asString().equals("running")));
    }

    private static UnaryOperator<String> versioned(String version) {
        return manifest -> manifest.replaceFirst("Bundle-Version: \\S+", "Bundle-Version: " + version);
    }

    private Path changed(String bundle, String name, UnaryOperator<String> change) throws IOException {
        Path jar = Files.copy(Hotloop.jar(bundle), folder.resolve(name + ".jar"));
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            Path manifest = zip.getPath("META-INF/MANIFEST.MF");
            Files.writeString(manifest, change.apply(Files.readString(manifest)));
        }
        return jar;
    }
}
