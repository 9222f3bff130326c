package dev.hotloop.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a start goes wrong, with scripts in place of the servers and the installer. */
class SandboxStartTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String HANG = "exec sleep 600";
    private static final String INSTALL = """
            while [ "$1" != --prefix ]; do shift; done
            mkdir -p "$2/bin"
            for name in etcd kube-apiserver kube-controller-manager; do
              printf '#!/bin/sh\\necho from the cache; exit 3\\n' > "$2/bin/$name"; chmod +x "$2/bin/$name"
            done
            """;

    private final List<String> said = new CopyOnWriteArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path bin;
    private Path home;

    @TempDir
    Path folder;

    @BeforeEach
    void anEmptyMachine() throws IOException {
        bin = Files.createDirectory(folder.resolve("bin"));
        home = folder.resolve("home");
        environment.putAll(Map.of(
                "PATH",
                bin.toString(),
                "XDG_CACHE_HOME",
                folder.resolve("cache").toString(),
                "HOTLOOP_NO_DOWNLOAD",
                "1"));
    }

    @Test
    void withNeitherBackendOneLineSaysWhatToInstall() {
        assertThat(failure())
                .contains("no sandbox backend", "put kcp", "install micromamba")
                .doesNotContain("\n");
    }

    @Test
    void anUnknownBackendNamesTheChoices() {
        environment.put("HOTLOOP_BACKEND", "kind");

        assertThat(failure()).contains("'kind'", "kcp or kube");
    }

    @Test
    void aBackendThatWasAskedForIsNotSwappedForTheOther() throws IOException {
        script("kcp", HANG);
        environment.put("HOTLOOP_BACKEND", "kube");

        assertThat(failure()).contains("the backend kube cannot be had");
    }

    @Test
    void aDirectoryStaysWithTheBackendThatHoldsItsObjects() throws IOException {
        script("kcp", HANG);
        Files.writeString(Files.createDirectory(home).resolve("backend"), "kube\n");

        assertThat(failure()).contains("the backend kube cannot be had", "holds this sandbox's objects");
    }

    @Test
    void aServerThatEndsIsQuotedAndTheOthersAreStopped() throws IOException {
        script("etcd", "echo $$ > etcd.self; " + HANG);
        script("kube-apiserver", "until [ -s etcd.self ]; do sleep 0.1; done; echo no room; exit 3");
        script("kube-controller-manager", HANG);

        assertThat(failure()).contains("kube-apiserver ended with status 3 (no room)", "kube-apiserver.log");
        assertThat(said).singleElement().asString().contains("backend: kube", "HOTLOOP_NO_DOWNLOAD", "on PATH");
        assertThat(ProcessHandle.of(pidIn("etcd.self"))).isEmpty();
    }

    @Test
    void anInstallationThatFailedHalfWayIsDoneAgainAndOneThatFinishedIsKept() throws IOException {
        script("conda", INSTALL + "echo out of disk; exit 1");
        assertThat(failure()).contains("conda said 'out of disk'");

        script("conda", INSTALL);
        assertThat(failure()).contains("from the cache");

        Files.delete(bin.resolve("conda"));
        assertThat(failure()).contains("from the cache");
        assertThat(said).filteredOn(line -> line.startsWith("installing")).hasSize(2);
    }

    @Test
    void aDirectoryInUseIsRefusedAndAnInterruptedStartFreesIt() throws Exception {
        script("kcp", "echo $$ > kcp.self; " + HANG);
        CompletableFuture<String> outcome = new CompletableFuture<>();
        Thread first = new Thread(() -> outcome.complete(failure()));
        first.start();
        long server = pidIn("kcp.self");

        assertThat(failure()).contains("already running in");

        first.interrupt();
        assertThat(outcome).succeedsWithin(PATIENCE).asString().contains("interrupted");
        assertThat(ProcessHandle.of(server)).isEmpty();
        script("kcp", "exit 3");
        assertThat(failure()).contains("ended with status 3");
    }

    @Test
    void aJvmThatIsKilledLeavesNoServerBehind() throws Exception {
        script("kcp", "echo $$ > kcp.self; " + HANG);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), Starter.class.getName(), home.toString());
        builder.environment().putAll(environment);
        builder.environment().put("HOTLOOP_BACKEND", "kcp");
        Process jvm = builder.start();
        try {
            ProcessHandle server = ProcessHandle.of(pidIn("kcp.self")).orElseThrow();
            await().atMost(PATIENCE).until(() -> jvm.children().count() == 2);

            jvm.destroyForcibly();

            // An orphan that nobody has reaped yet still counts as alive, but has no command.
            await().atMost(PATIENCE).until(() -> server.info().command().isEmpty());
        } finally {
            jvm.destroyForcibly();
        }
    }

    static final class Starter {
        public static void main(String[] arguments) {
            Sandbox.in(Path.of(arguments[0])).start();
        }
    }

    private String failure() {
        try (Sandbox unexpected =
                Sandbox.in(home).environment(environment).progress(said::add).start()) {
            throw new AssertionError("started on " + unexpected.backend());
        } catch (SandboxException e) {
            return e.getMessage();
        }
    }

    private long pidIn(String name) {
        Path file = home.resolve(name);
        return Long.parseLong(await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> Files.readString(file), text -> text.endsWith("\n"))
                .strip());
    }

    private void script(String name, String body) throws IOException {
        Path file =
                Files.writeString(bin.resolve(name), "#!/bin/sh\nPATH='" + System.getenv("PATH") + "'\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
