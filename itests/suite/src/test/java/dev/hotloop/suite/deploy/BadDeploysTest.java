package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Every test runs under a stream of changes, all of which must be answered. */
@Tag("slow")
class BadDeploysTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().features("base").exports("notes").setting("hotloop.runtime", "drainSeconds", 1);

    @TempDir
    static Path jars;

    static Workspace workspace;
    static Operator operator;

    Traffic traffic;
    int earlierChanges;

    enum BadJar {
        HALF_A_JAR("is cut short or damaged", "Copy or build it again"),
        NOT_A_JAR("is not a jar"),
        NOT_A_BUNDLE("is not an OSGi bundle", "Build it with bnd"),
        MISSING_IMPORT(
                "it needs package com.acme.ink 2.0.0 up to 3.0.0", "rebuild the jar against it", "embed it in the jar"),
        CLASS_TOO_NEW("was compiled for Java 99", "--release"),
        CONSTRUCTOR_THROWS("failed to activate", "no ink"),
        NAME_OF_ANOTHER_BUNDLE("controller stamper cannot be registered", "test.stamper");

        final String[] explanation;

        BadJar(String... explanation) {
            this.explanation = explanation;
        }

        Path writeTo(Path folder) throws IOException {
            StamperJar jar = StamperJar.labelled(name());
            return switch (this) {
                case HALF_A_JAR -> {
                    Path file = jar.writeTo(folder);
                    yield Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
                }
                case NOT_A_JAR -> Files.writeString(jar.writeTo(folder), "<html>404</html>");
                case NOT_A_BUNDLE -> jar.header("Bundle-SymbolicName", "").writeTo(folder);
                case MISSING_IMPORT ->
                    jar.header("Import-Package", "com.acme.ink;version=\"[2,3)\"")
                            .writeTo(folder);
                case CLASS_TOO_NEW -> {
                    byte[] future = StamperJar.bytesOf("Note");
                    future[7] = (byte) (99 + 44);
                    yield jar.entry("Future.class", future).writeTo(folder);
                }
                case CONSTRUCTOR_THROWS -> jar.fault("constructor-throws").writeTo(folder);
                case NAME_OF_ANOTHER_BUNDLE ->
                    jar.header("Bundle-SymbolicName", "test.rival").writeTo(folder);
            };
        }
    }

    @BeforeAll
    static void bind() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        workspace = hotloop.workspace();
        operator = new Operator(hotloop.host().home());
    }

    @BeforeEach
    void runAGoodVersion() throws IOException {
        Files.deleteIfExists(operator.home().resolve(Stamper.GATE));
        operator.runs("deploy", StamperJar.labelled("good").writeTo(jars));
        earlierChanges = operator.json("history").size();
        traffic = new Traffic(workspace, hotloop.unique("note"));
        assertThat(traffic.answeredBy()).isEqualTo("good");
    }

    @AfterEach
    void everyChangeWasAnswered() throws IOException {
        operator.openGate();
        hotloop.host().configure("hotloop.deployer", Map.of("startSeconds", 30, "jarMegabytes", 128));
        traffic.close();
        operator.runs("undeploy", "stamper");
        eventually(() -> assertThat(operator.runs("lb", "-s")).doesNotContain("test."));
    }

    @ParameterizedTest
    @EnumSource
    void aBadJarIsExplainedAndTheRunningVersionKeepsServing(BadJar bad) throws IOException {
        String message = operator.isRefused("deploy", bad.writeTo(jars));

        assertThat(message).contains(bad.explanation);
        assertThat(operator.lastChange().path("message").asString()).isEqualTo(message);
        assertOnlyTheGoodVersionHasServed();
    }

    @Test
    void aJarPastTheSizeLimitIsRefusedWithTheSetting() throws IOException {
        hotloop.host().configure("hotloop.deployer", Map.of("jarMegabytes", 1));
        byte[] noise = new byte[2 << 20];
        new Random(1).nextBytes(noise);
        Path jar = StamperJar.labelled("large").entry("noise", noise).writeTo(jars);

        eventually(
                () -> assertThat(operator.isRefused("deploy", "--dry-run", jar)).contains("jarMegabytes"));
        assertThat(operator.isRefused("deploy", jar)).contains("larger than 1 MiB", "jarMegabytes");
        assertOnlyTheGoodVersionHasServed();
    }

    @Test
    void aVersionThatWaitsForAnExportIsRefusedWithThatExport() throws IOException {
        hotloop.host().configure("hotloop.deployer", Map.of("startSeconds", 4));
        Path jar = StamperJar.labelled("lost").fault("wrong-export").writeTo(jars);

        assertThat(operator.isRefused("deploy", jar)).contains("still waits", "noets", "keeps running");
        assertOnlyTheGoodVersionHasServed();
    }

    @Test
    @Tag("full")
    void anActivationThatHangsIsGivenUpAndTheNextDeployWorks() throws IOException {
        hotloop.host().configure("hotloop.deployer", Map.of("startSeconds", 2));
        Path jar = StamperJar.labelled("hung").fault("activation-hangs").writeTo(jars);

        assertThat(operator.isRefused("deploy", jar)).contains("activation", "has not returned", "keeps running");
        assertOnlyTheGoodVersionHasServed();

        hotloop.host().configure("hotloop.deployer", Map.of("startSeconds", 30, "jarMegabytes", 128));
        operator.runs("deploy", StamperJar.labelled("next").writeTo(jars));
        operator.openGate();
        assertThat(traffic.answeredBy()).isEqualTo("next");
        assertThat(traffic.succession()).containsExactly("good", "next");
    }

    @Test
    void aVersionThatFailsEveryReconcileIsRolledBackByItself() throws IOException {
        Path jar = StamperJar.labelled("smudgy").fault("reconcile-throws").writeTo(jars);

        assertThat(operator.isRefused("deploy", jar)).contains("Rolled stamper back", "smudged", workspace.path());

        assertOnlyTheGoodVersionHasServed();
    }

    @Test
    void twoDeploysAtOnceTakeTurnsAndTheSecondIsToldWhyItWaits() throws Exception {
        Path slow = StamperJar.labelled("slow").fault("activation-hangs").writeTo(jars);
        Path quick = StamperJar.labelled("quick").writeTo(jars);
        ByteArrayOutputStream told = new ByteArrayOutputStream();

        var first =
                CompletableFuture.supplyAsync(() -> operator.tries("deploy", slow), work -> new Thread(work).start());
        operator.awaitTrace("hang slow");
        var second = CompletableFuture.supplyAsync(
                () -> operator.tries(told, "deploy", quick), work -> new Thread(work).start());
        eventually(() -> assertThat(told.toString(UTF_8)).contains("Waiting for the deploy of stamper by"));
        assertThat(traffic.answeredBy()).isEqualTo("good");
        operator.openGate();

        assertThat(first.get().out()).contains("in place of 1.0.0.good");
        assertThat(second.get().out()).contains("in place of 1.0.0.slow");
        assertThat(traffic.answeredBy()).isEqualTo("quick");
    }

    @Test
    void aReconcileThatIgnoresInterruptionHoldsUpOnlyItsObjectAndCannotWriteAfterwards() throws IOException {
        operator.runs(
                "deploy", StamperJar.labelled("deaf").fault("reconcile-hangs").writeTo(jars));
        Note stuck = workspace.create(Note.of("stuck", Stamper.STICKY));
        operator.awaitTrace("hang deaf");

        operator.runs("deploy", StamperJar.labelled("after").writeTo(jars));

        String object = workspace.path() + " stuck";
        assertThat(traffic.answeredBy()).isEqualTo("after");
        assertThat(operator.trace()).doesNotContain("leave deaf " + object, "enter after " + object);
        operator.openGate();
        workspace.await(stuck, live -> assertThat(live.status().by()).isEqualTo("after"));
        assertThat(operator.trace())
                .containsSubsequence("refused deaf " + object, "leave deaf " + object, "enter after " + object);
        workspace.delete(stuck);
    }

    @Test
    void aJarInTheWatchedFolderIsDeployedOnceSoThatARollbackLasts() throws IOException {
        Path dropped = operator.home().resolve("deploy/dropped.jar");
        Files.move(StamperJar.labelled("dropped").writeTo(operator.home()), dropped);
        awaitChangeBy("deploy/dropped.jar");
        assertThat(traffic.answeredBy()).isEqualTo("dropped");

        operator.runs("rollback", "stamper");
        Path later = Files.writeString(operator.home().resolve("deploy/later.jar"), "shows that the folder was read");
        awaitChangeBy("deploy/later.jar");

        assertThat(traffic.answeredBy()).isEqualTo("good");
        Files.delete(dropped);
        Files.delete(later);
    }

    @Test
    @Tag("full")
    void aHostStartsWithEveryBadJarInItsFolder() throws IOException {
        Path folder = operator.home().resolve("deploy");
        // With the deployer stopped, the jars stay unseen until the next start.
        hotloop.host().stop("deployer");
        for (BadJar bad : BadJar.values()) {
            bad.writeTo(folder);
        }
        StamperJar.labelled("SMUDGY").fault("reconcile-throws").writeTo(folder);
        StamperJar.labelled("HUNG").fault("activation-hangs").writeTo(folder);
        Path settings = Files.writeString(operator.home().resolve("etc/hotloop.deployer.cfg"), "startSeconds = 10");

        hotloop.host().restart();

        for (BadJar bad : BadJar.values()) {
            assertThat(awaitChangeBy("deploy/" + bad + ".jar").path("message").asString())
                    .contains(bad.explanation);
        }
        assertThat(awaitChangeBy("deploy/HUNG.jar").path("message").asString()).contains("has not returned");
        eventually(() -> assertThat(operator.runs("history")).contains("back from 1.0.0.SMUDGY"));
        assertOnlyTheGoodVersionHasServed();
        assertThat(operator.json("status").path("ready").asBoolean()).isTrue();
        try (Stream<Path> files = Stream.concat(Files.list(folder), Stream.of(settings))) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
    }

    private void assertOnlyTheGoodVersionHasServed() {
        assertThat(traffic.answeredBy()).isEqualTo("good");
        assertThat(traffic.succession()).containsExactly("good");
        assertThat(operator.controller("stamper").path("version").asString()).startsWith("1.0.0.good+");
    }

    /** The last change that they asked for in this test, once it has ended. */
    private JsonNode awaitChangeBy(String who) {
        Supplier<Optional<JsonNode>> last = () -> operator.json("history")
                .valueStream()
                .skip(earlierChanges)
                .filter(change -> change.path("who").asString().equals(who)
                        && !change.path("outcome").asString().equals("started"))
                .reduce((older, newer) -> newer);
        eventually(() -> assertThat(last.get()).as("a change by " + who).isPresent());
        return last.get().orElseThrow();
    }
}
