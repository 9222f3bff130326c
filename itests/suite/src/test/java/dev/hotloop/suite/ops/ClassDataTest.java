package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class ClassDataTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @TempDir
    Path folder;

    @Test
    void theFirstStartHasAnArchiveMadeWhichTheNextUses() throws Exception {
        host().close();
        eventually(() -> assertThat(archives()).hasSize(1));

        try (Program second = host()) {
            assertThat(mapped(second)).contains(archives().get(0).toString());
        }
    }

    private Program host() throws IOException {
        Program host = run("--no-shell", "--feature=base", "--kubeconfig=" + hotloop.hostKubeconfig());
        Cli.awaitReady(host);
        return host;
    }

    private Program run(String... options) throws IOException {
        Map<String, String> environment = Map.of(
                "XDG_CACHE_HOME", folder.toString(),
                "HOTLOOP_HOME", folder.resolve("home").toString(),
                "HOTLOOP_JAVA_OPTS", "",
                "JDK_JAVA_OPTIONS", "",
                "JAVA_TOOL_OPTIONS", "");
        Stream<Object> command = Stream.of(
                Program.HOTLOOP, "run", "--workspace=" + hotloop.provider().path());
        return Program.start(
                folder, environment, Stream.concat(command, Stream.of(options)).toArray());
    }

    private List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("hotloop/classes"))) {
            return files.filter(file -> file.toString().endsWith(".jsa")).toList();
        }
    }

    private static String mapped(Program program) throws IOException {
        return Files.readString(
                Path.of("/proc", String.valueOf(program.process().pid()), "maps"));
    }
}
