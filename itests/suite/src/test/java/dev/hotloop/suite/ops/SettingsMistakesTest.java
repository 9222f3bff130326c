package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A mistake in a file must not widen which tenants are reconciled, or who may connect. */
class SettingsMistakesTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost("example").features("base").exports("profiles", "marketidentities");

    @TempDir
    Path home;

    @Test
    void aMistakeNeverWidensWhatIsServed(Workspace a, Workspace b, Workspace other) throws Exception {
        List<Workspace> all = List.of(a, b, other);
        all.forEach(workspace -> workspace.applyYaml(
                "{apiVersion: example.hotloop.dev/v1alpha1, kind: Profile, metadata: {name: p}, spec: {identity: i}}"));
        Path file = Files.createDirectories(home.resolve("etc")).resolve("hotloop.runtime.cfg");

        Files.writeString(file, "drainSeconds = 5\nworkspace = " + a.path());
        Host host = hotloop.startHost(home);
        awaitServed(host, all, List.of());
        assertThat(problems()).contains("hotloop.runtime.cfg:2", "did you mean workspaces?", "no workspace is served");
        assertThat(host.runs()).isEmpty();

        Files.writeString(file, "workspaces = " + a.path() + " " + b.path());
        awaitServed(host, all, List.of(a, b));
        assertThat(problems()).doesNotContain("hotloop.runtime.cfg");
        eventually(() -> assertThat(host.runs())
                .extracting(run -> run.object().workspace())
                .contains(a.path(), b.path()));

        Files.writeString(file, "workspaces = " + a.path() + " *");
        host.restart();
        awaitServed(host, all, List.of(a, b));
        assertThat(problems()).contains("hotloop.runtime.cfg:1", "the last good values stay");
        assertThat(host.runs()).extracting(run -> run.object().workspace()).doesNotContain(other.path());
    }

    @Test
    void anEmptySshAddressIsLoopback() throws Exception {
        Files.writeString(
                Files.createDirectories(home.resolve("etc")).resolve("hotloop.shell.cfg"), "ssh = true\nsshAddress =");
        hotloop.startHost(home);

        eventually(
                () -> assertThat(new Operator(home).json("status").path("ssh").asString())
                        .startsWith("127.0.0.1:"));
    }

    private void awaitServed(Host host, List<Workspace> all, List<Workspace> served) {
        host.awaitReady();
        eventually(() -> assertThat(new Operator(home)
                        .json("workspaces")
                        .valueStream()
                        .collect(toMap(
                                each -> each.path("path").asString(),
                                each -> each.path("served").asBoolean())))
                .containsAllEntriesOf(all.stream().collect(toMap(Workspace::path, served::contains))));
        host.awaitIdle();
    }

    private String problems() {
        return new Operator(home).json("status").path("problems").toString();
    }
}
