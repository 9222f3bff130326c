package dev.hotloop.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.Manifests;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds a new project for real, against this test's class path in place of the one that Maven would give. */
class DevLoopTest {
    private static final String DEFINITION = "Definition.of(\"widget\", Widget.class)";

    @TempDir
    Path folder;

    final BlockingQueue<String> said = new LinkedBlockingQueue<>();
    final List<Path> deployed = new CopyOnWriteArrayList<>();
    final ExecutorService thread = Executors.newSingleThreadExecutor();
    volatile Runnable duringMaven = () -> {};
    Path controller;

    @BeforeEach
    void startOnANewProject() throws InterruptedException {
        NewProject project = new NewProject("widget", "example.com");
        project.writeTo(folder, new Sdk(folder, folder, "1"));
        controller = folder.resolve(project.controller());
        List<Path> classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .toList();
        DevLoop loop = new DevLoop(
                folder,
                at -> {
                    duringMaven.run();
                    return new Project(
                            at,
                            "widget",
                            "0.1.0",
                            "17",
                            classPath,
                            classPath,
                            "Bundle-SymbolicName: com.example.widget");
                },
                deployed::add,
                said::add);
        var unused = thread.submit(() -> {
            loop.run();
            return null;
        });
        assertThat(nextRound()).contains("Maven", "running the new code");
    }

    @AfterEach
    void stop() throws InterruptedException {
        thread.shutdownNow();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void aSaveGivesABundleWithItsKindAndOnlyANewPomCallsMaven() throws Exception {
        assertThat(save(controller, "Hello", "Howdy"))
                .contains("running the new code")
                .doesNotContain("Maven");
        assertThat(save(folder.resolve("pom.xml"), "0.1.0", "0.2.0")).contains("Maven", "running the new code");

        assertThat(deployed).hasSize(3);
        assertThat(Manifests.in(deployed.subList(2, 3)).exports()).containsExactly("widgets");
        try (JarFile jar = new JarFile(deployed.get(2).toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Service-Component"))
                    .contains("WidgetController");
        }
    }

    @Test
    void aBuildThatTheRestOfASaveOvertakesIsNotDeployed() throws Exception {
        duringMaven = () -> controller.toFile().setLastModified(0);

        assertThat(save(folder.resolve("pom.xml"), "0.1.0", "0.2.0")).contains("running the new code");
        assertThat(save(controller, "Result.done();", "Result.done()")).contains("';' expected");

        assertThat(deployed).hasSize(2);
    }

    @Test
    void eachUsualMistakeNamesItsFixAndDeploysNothing() throws Exception {
        Path kind = controller.resolveSibling("Widget.java");

        assertMistake(controller, "Result.done();", "Result.done()", "WidgetController.java:", "';' expected");
        assertMistake(controller, "@Component\n", "// forgotten\n", "mark the class with @Component");
        assertMistake(kind, "@ApiKind(", "// @ApiKind(", "Mark it with @ApiKind(");
        assertMistake(controller, DEFINITION, DEFINITION + ".export(\"gadgets\")", "'widgets' serves it; name that");
        assertMistake(
                controller,
                DEFINITION,
                DEFINITION + ".owns(io.fabric8.kubernetes.api.model.Secret.class)",
                "add @Claim(resource = \"secrets\")");
    }

    @Test
    void aFolderWithoutAProjectIsRefused() {
        assertThatThrownBy(() -> new DevLoop(folder.resolve("src"), deployed::add, said::add))
                .hasMessageContaining("has no pom.xml");
    }

    private void assertMistake(Path file, String right, String wrong, String... message) throws Exception {
        int before = deployed.size();

        assertThat(save(file, right, wrong)).contains(message).contains("the last good version keeps running");
        assertThat(deployed).hasSize(before);

        assertThat(save(file, wrong, right)).contains("running the new code");
    }

    private String save(Path file, String text, String with) throws IOException, InterruptedException {
        Path draft = Files.writeString(
                folder.resolve("draft"), Files.readString(file).replace(text, with));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        return nextRound();
    }

    private String nextRound() throws InterruptedException {
        StringBuilder round = new StringBuilder();
        while (!round.toString().endsWith("waiting for a save")) {
            String news = said.poll(2, TimeUnit.MINUTES);
            assertThat(news).as("what follows '%s'", round).isNotNull();
            round.append('\n').append(news);
        }
        return round.toString();
    }
}
