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
    private static final String LOG_CLASSES = "-Xlog:class+load:file=classes.log:none";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @TempDir
    Path folder;

    @Test
    void theFirstStartHasAnArchiveMadeWhichTheNextUses() throws Exception {
        host("").close();
        awaitArchive();

        host(LOG_CLASSES).close();

        // The second shows that the training run has made a request.
        assertArchived("org.apache.felix.framework.Felix", "dev.hotloop.connection.HttpConnection");
    }

    @Test
    void bindHasAnArchiveWithItsClient() throws Exception {
        String kubeconfig = "--kubeconfig=" + hotloop.hostKubeconfig();
        start("", "bind", "--help").endsWith(0);
        awaitArchive();

        start(LOG_CLASSES, "bind", kubeconfig, "--export=absent", "root:absent").endsWith(1);

        assertArchived("io.fabric8.kubernetes.client.impl.KubernetesClientImpl");
    }

    private Program host(String javaOptions) throws IOException {
        Program host =
                start(javaOptions, "run", "--no-shell", "--feature=base", "--kubeconfig=" + hotloop.hostKubeconfig());
        Cli.awaitReady(host);
        return host;
    }

    private Program start(String javaOptions, String command, String... options) throws IOException {
        Map<String, String> environment = Map.of(
                "XDG_CACHE_HOME",
                folder.toString(),
                "HOTLOOP_HOME",
                folder.resolve("home").toString(),
                "HOTLOOP_JAVA_OPTS",
                javaOptions,
                "JDK_JAVA_OPTIONS",
                "",
                "JAVA_TOOL_OPTIONS",
                "");
        Stream<Object> words = Stream.of(
                Program.HOTLOOP, command, "--workspace=" + hotloop.provider().path());
        return Program.start(
                folder, environment, Stream.concat(words, Stream.of(options)).toArray());
    }

    /** The training run's scratch directory is removed last. */
    private void awaitArchive() {
        eventually(() -> {
            try (Stream<Path> files = Files.list(folder.resolve("hotloop/classes"))) {
                assertThat(files).singleElement().asString().endsWith(".jsa");
            }
        });
    }

    private void assertArchived(String... classes) throws IOException {
        List<String> loaded = Files.readAllLines(folder.resolve("classes.log"));
        for (String name : classes) {
            assertThat(loaded).as(name).contains(name + " source: shared objects file (top)");
        }
    }
}
