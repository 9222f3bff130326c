package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Registration;
import dev.hotloop.suite.ops.Web;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three tenants with settled notes, so a deploy has two waves. Each test begins with the version "good". */
class WavesTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.withoutHost().features("base").exports("notes").setting("hotloop.runtime", "drainSeconds", 1);

    @TempDir
    static Path jars;

    static List<Workspace> tenants;
    static FaultProxy proxy;
    static Host host;
    static Operator operator;

    @BeforeAll
    static void bind() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        tenants = hotloop.workspaces(3);
        proxy = hotloop.proxy();
        host = hotloop.startHost(proxy);
        operator = new Operator(host.home());
    }

    @BeforeEach
    void runTheGoodVersion() throws IOException {
        Files.deleteIfExists(host.home().resolve(Stamper.GATE));
        operator.runs("deploy", jar("good", "none"));
        for (Workspace tenant : tenants) {
            tenant.apply(Note.of("note", 1));
            tenant.apply(Note.of(Stamper.CHILD, 1));
        }
        assertAllStampedBy("good");
    }

    @AfterEach
    void undeploy() throws IOException {
        operator.openGate();
        operator.runs("undeploy", "stamper");
        host.configure("hotloop.deployer", Map.of("hangSeconds", 10, "probationSeconds", 120));
        for (Workspace tenant : tenants) {
            tenant.list(Note.class).forEach(tenant::delete);
        }
        eventually(() -> assertThat(operator.runs("lb", "-s")).doesNotContain("test."));
        Files.deleteIfExists(host.home().resolve(Stamper.TRACE));
    }

    @ParameterizedTest
    @CsvSource({"reconcile-throws, smudged", "unserved-version, does not serve"})
    void aBadVersionReachesOneTenantHoweverOftenItIsDeployed(String fault, String cause) throws IOException {
        Path jar = jar(fault, fault);

        for (int i = 0; i < 2; i++) {
            assertThat(operator.isRefused("deploy", jar))
                    .contains("Rolled stamper back", "in wave 1 of 2, with 1 of 3 workspaces", cause);
        }

        assertThat(reachedBy(fault)).hasSize(1);
        assertThat(operator.lastChange().path("outcome").asString()).isEqualTo("failed");
        assertOnlyInstalled("good");
        assertAllStampedBy("good");
    }

    @Test
    void aDeleteOfWhatTheOldVersionKeptIsNotSentUnlessItIsAllowed() throws IOException {
        Path jar = jar("pruning", "deletes");

        assertThat(operator.isRefused("deploy", jar)).contains("would delete Note child in root:", "--allow-deletes");
        assertAllStampedBy("good");
        assertThat(tenants)
                .allMatch(tenant -> tenant.get(Note.class, Stamper.CHILD).isPresent());

        assertThat(operator.runs("deploy", jar, "--allow-deletes"))
                .contains("It passed 2 waves: 1, then 3 workspaces.");
        tenants.forEach(tenant -> tenant.awaitGone(Note.class, Stamper.CHILD));

        // A delete that finds nothing removes nothing that the old version kept.
        operator.runs("rollback", "stamper");
        operator.runs("deploy", jar);
    }

    @Test
    void aVersionThatFailsOnlyOnNewObjectsIsRolledBackOnProbation() throws IOException {
        assertThat(operator.runs("deploy", jar("late", "fails-new"))).contains("on probation");

        awaitRollbackWithNewNotes();

        assertThat(operator.lastChange().path("message").asString()).contains("failed its probation", "blank");
        assertAllStampedBy("good");
    }

    @Test
    @Tag("full")
    void aVersionIsNotExcusedByFollowingAnotherBadOneOrByASecondDeployOrARestart() throws IOException {
        operator.runs("deploy", jar("late", "fails-new"));
        Path later = jar("later", "fails-new");
        operator.runs("deploy", later);
        operator.runs("deploy", later);
        host.restart();

        awaitRollbackWithNewNotes();

        assertThat(operator.lastChange().path("message").asString())
                .containsPattern("from 1.0.0.later\\S+ to 1.0.0.good");
        assertAllStampedBy("good");
    }

    @Test
    @Tag("full")
    void aVersionThatHangsIsShownInItsWaveAndStopped() throws Exception {
        host.configure("hotloop.deployer", Map.of("hangSeconds", 600));
        CompletableFuture<String> stopped = refusedInBackground(jar("stuck", "hangs"));

        String shown = "is in wave 1 of 2, with 1 of 3 workspaces";
        eventually(() -> assertThat(operator.runs("controllers")).contains(shown));
        eventually(() -> assertThat(operator.runs("history")).contains("In wave 1 of 2"));
        assertThat(Web.of(host).get("/status.json").body()).contains("\"wave\":{\"number\":1,\"of\":2");
        operator.runs("rollback", "stamper");
        assertThat(stopped.get()).contains("asked for it");

        host.configure("hotloop.deployer", Map.of("hangSeconds", 2, "probationSeconds", 77));
        eventually(() -> assertThat(
                        operator.runs("deploy", jar("better", "none")) + operator.runs("rollback", "stamper"))
                .contains("probation for 77 s"));
        assertThat(operator.isRefused("deploy", jar("stuck", "hangs"))).contains("in wave 1 of 2", "it hung");
        assertThat(reachedBy("stuck")).hasSize(1);
        assertOnlyInstalled("good");
    }

    @Test
    @Tag("full")
    void neitherATenantsOwnFailuresNorAnOutageRollsAGoodVersionBack() throws IOException {
        Workspace tenant = tenants.get(0);
        tenant.create(Note.of("before", Stamper.INVALID));
        host.configure("hotloop.deployer", Map.of("probationSeconds", 6));
        operator.runs("deploy", jar("better", "none"));

        for (int i = 0; i < 5; i++) {
            tenant.create(Note.of("invalid-" + i, Stamper.INVALID));
        }
        try (Registration outage =
                proxy.inject(call -> call.isWrite() && call.concerns("notes"), new Fault.Answer(503))) {
            tenants.forEach(each -> each.apply(Note.of("note", 2)));
            eventually(() -> assertThat(operator.trace())
                    .as("the old version was given the objects, unless the probation is over")
                    .anyMatch(line -> line.startsWith("refused good")
                            || operator.controller("stamper")
                                    .path("probationEnds")
                                    .isNull()));
        }

        eventually(() -> assertOnlyInstalled("better"));
        assertThat(operator.lastChange().path("outcome").asString()).isEqualTo("done");
        tenants.forEach(each -> each.await(
                Note.class, "note", note -> assertThat(note.status()).isEqualTo(new Note.Status(2, "better"))));
    }

    @Test
    @Tag("full")
    void atOnceIsOneWaveWithTheSameVerdict() throws IOException {
        assertThat(operator.isRefused("deploy", jar("bad", "reconcile-throws"), "--at-once"))
                .contains("in wave 1 of 1, with 3 of 3 workspaces", "smudged");

        assertThat(operator.runs("deploy", jar("better", "none"), "--at-once")).doesNotContain("waves");
        assertAllStampedBy("better");
    }

    private void awaitRollbackWithNewNotes() {
        eventually(() -> assertThat(
                        operator.controller("stamper").path("probationEnds").isString())
                .isTrue());
        operator.awaitRollback(() -> tenants.get(0).create(Note.of(hotloop.unique("new"), 1)));
        assertOnlyInstalled("good");
    }

    private static CompletableFuture<String> refusedInBackground(Path jar) {
        return CompletableFuture.supplyAsync(() -> operator.isRefused("deploy", jar), work -> new Thread(work).start());
    }

    private static Set<String> reachedBy(String label) throws IOException {
        return operator.trace().stream()
                .filter(line -> line.startsWith("enter " + label + " "))
                .map(line -> line.split(" ")[2])
                .collect(Collectors.toSet());
    }

    private static void assertOnlyInstalled(String label) {
        assertThat(operator.controller("stamper").path("versions").findValuesAsString("version"))
                .singleElement()
                .asString()
                .startsWith("1.0.0." + label + "+");
    }

    private static void assertAllStampedBy(String label) {
        tenants.forEach(tenant ->
                tenant.awaitList(Note.class, notes -> assertThat(notes).allMatch(note -> note.isStampedBy(label))));
    }

    private static Path jar(String label, String fault) throws IOException {
        Path jar = jars.resolve(label + ".jar");
        return Files.exists(jar) ? jar : StamperJar.labelled(label).fault(fault).writeTo(jars);
    }
}
