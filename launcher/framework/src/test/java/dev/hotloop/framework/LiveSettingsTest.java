package dev.hotloop.framework;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.host.Host;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

class LiveSettingsTest {
    @TempDir
    Path temp;

    Catalog catalog;
    Path etc;
    Path file;

    @BeforeEach
    void makeCatalog() throws Exception {
        catalog = new MadeCatalog(temp.resolve("distribution"))
                .bundle("widget")
                .feature(
                        "widget",
                        "'configurations': {'hotloop.widget': {'drainSeconds:Integer': 5, 'label': 'stock'}},",
                        "widget")
                .read();
        etc = Files.createDirectories(temp.resolve("home/etc"));
        file = etc.resolve("hotloop.widget.cfg");
    }

    @Test
    void aFileOverridesItsFeatureByKeyForAsLongAsItExists() throws Exception {
        Files.writeString(file, "drainSeconds = 7");
        try (FelixHost host = start()) {
            assertThat(values(host)).containsEntry("drainSeconds", 7).containsEntry("label", "stock");
            assertThat(configuration(host).getBundleLocation()).isEqualTo("?");

            Files.writeString(file, "drainSeconds = 8");
            eventually(() -> assertThat(values(host)).containsEntry("drainSeconds", 8));

            Files.delete(file);
            eventually(() -> assertThat(values(host)).containsEntry("drainSeconds", 5));
        }
    }

    @Test
    void theLastGoodValueOutlivesATypoAndARestart() throws Exception {
        Files.writeString(file, "drainSeconds = 7\nlabel = ' a # b'");
        try (FelixHost host = start()) {
            Files.writeString(file, "drainSecond = 9");
            eventually(() -> assertThat(problems(host))
                    .singleElement()
                    .asString()
                    .startsWith("etc/hotloop.widget.cfg:1: there is no setting 'drainSecond'"));
            assertThat(values(host)).containsEntry("drainSeconds", 7);
        }
        try (FelixHost host = start()) {
            assertThat(values(host)).containsEntry("drainSeconds", 7).containsEntry("label", " a # b");
            assertThat(problems(host)).hasSize(1);

            Files.writeString(file, "drainSeconds = 9");
            eventually(() ->
                    assertThat(values(host)).containsEntry("drainSeconds", 9).containsEntry("label", "stock"));
            assertThat(problems(host)).isEmpty();
        }
    }

    @Test
    void aFileThatNothingReadsIsNamed() throws Exception {
        for (String name : List.of(
                "notes.txt",
                "widget.cfg",
                "com.acme.cfg",
                "authorized_keys",
                ".hotloop.widget.cfg.swp",
                "hotloop.widget.cfg~")) {
            Files.writeString(etc.resolve(name), "a = b");
        }
        try (FelixHost host = start()) {
            assertThat(problems(host))
                    .satisfiesExactly(
                            problem -> assertThat(problem).startsWith("etc/notes.txt is ignored"),
                            problem ->
                                    assertThat(problem).contains("etc/widget.cfg", "did you mean hotloop.widget.cfg?"));
            assertThat(values(host)).doesNotContainKey("workspaces");
        }
    }

    @Test
    void workspacesInAMisnamedFileAreNotTakenForAll() throws Exception {
        Path misnamed = Files.writeString(etc.resolve("hotloop.widget.cfg.txt"), "workspaces = root:a");
        try (FelixHost host = start()) {
            assertThat(values(host)).containsEntry("workspaces", new String[0]);

            Files.move(misnamed, file);
            eventually(() -> assertThat(values(host)).containsEntry("workspaces", new String[] {"root:a"}));
        }
    }

    @Test
    void lastGoodValuesInFormat1AreRead() throws Exception {
        Files.writeString(
                Files.createDirectories(temp.resolve("home/data/settings")).resolve(file.getFileName()), """
                # Format 1. The host keeps the last good values here; edit the file in etc/.
                drainSeconds = 7
                label = " café # C:\\new"
                workspaces = root:a root:b
                """);
        Files.writeString(file, "drainSeconds = 7\nworkspaces = root:a root:b", StandardCharsets.UTF_16);
        try (FelixHost host = start()) {
            assertThat(values(host))
                    .containsEntry("drainSeconds", 7)
                    .containsEntry("label", " café # C:\\new")
                    .containsEntry("workspaces", new String[] {"root:a", "root:b"});
            assertThat(problems(host)).singleElement().asString().contains("save it as UTF-8");
        }
    }

    @Test
    void aMountedConfigMapIsFollowedWhenItsLinkIsReplaced() throws Exception {
        Files.writeString(Files.createDirectory(etc.resolve("..1")).resolve(file.getFileName()), "drainSeconds = 1");
        Files.writeString(Files.createDirectory(etc.resolve("..2")).resolve(file.getFileName()), "drainSeconds = 2");
        Files.createSymbolicLink(etc.resolve("..data"), Path.of("..1"));
        Files.createSymbolicLink(file, Path.of("..data").resolve(file.getFileName()));
        try (FelixHost host = start()) {
            assertThat(values(host)).containsEntry("drainSeconds", 1);

            Files.move(
                    Files.createSymbolicLink(etc.resolve("..next"), Path.of("..2")),
                    etc.resolve("..data"),
                    StandardCopyOption.ATOMIC_MOVE);

            eventually(() -> assertThat(values(host)).containsEntry("drainSeconds", 2));
        }
    }

    private FelixHost start() {
        return FelixHost.in(etc.getParent())
                .catalog(catalog)
                .features(List.of("widget"))
                .start();
    }

    private static List<String> problems(FelixHost host) {
        return host.service(Host.class).orElseThrow().problems();
    }

    private static Configuration configuration(FelixHost host) throws Exception {
        return host.service(ConfigurationAdmin.class)
                .orElseThrow()
                .listConfigurations("(service.pid=hotloop.widget)")[0];
    }

    private static Map<String, Object> values(FelixHost host) throws Exception {
        return FrameworkUtil.asMap(configuration(host).getProperties());
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
    }
}
