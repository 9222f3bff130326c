package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.suite.ops.Browser;
import dev.hotloop.suite.ops.Web;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What an operator is told of stalls, tenants and leaks. */
@Tag("slow")
class DiagnosticsTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().features("base").exports("notes").setting("hotloop.runtime", "reconcileSeconds", 4);

    @TempDir
    static Path jars;

    static Workspace small;
    static Workspace large;
    static Operator operator;

    final Semaphore gate = new Semaphore(0);

    @BeforeAll
    static void twoTenants() throws Exception {
        hotloop.install(StamperJar.manifests(jars));
        small = hotloop.workspace();
        large = hotloop.workspace();
        small.create(Note.of("first", 1));
        List.of("first", "second", "third").forEach(name -> large.create(Note.of(name, 1)));
        operator = new Operator(hotloop.host().home());
    }

    @AfterEach
    void endWhatHangs() throws IOException {
        gate.release(1000);
        Files.writeString(operator.home().resolve(Stamper.GATE), "");
    }

    void hangIn(Host host, String name, Workspace... where) {
        List<String> paths = List.of(where).stream().map(Workspace::path).toList();
        host.run(Controller.of(Definition.of(name, Note.class), (request, note, client) -> {
            if (paths.contains(request.workspace())) {
                gate.acquire();
            }
            return Result.done();
        }));
    }

    @Test
    void oneStalledTenantIsNamedAndTheHostStaysReady(Host host) throws Exception {
        Web web = Web.of(host);
        hangIn(host, "choosy", large);

        eventually(() -> assertThat(operator.runs("status"))
                .containsPattern("Ready: +yes")
                .containsPattern("Problem: +choosy is stalled in " + large.path() + "\\.")
                .containsPattern("Slow: +" + large.path() + ": .* choosy")
                .containsPattern("(?s)Largest: +" + large.path() + ": .*Largest: +" + small.path()));
        assertThat(web.get("/readyz").statusCode()).isEqualTo(200);
        eventually(() ->
                assertThat(web.metric("hotloop_stalled_workspaces", "choosy")).isOne());
        assertThat(web.metric("hotloop_controller_stalled", "choosy")).isZero();
        assertThat(web.metric("hotloop_slowest_workspace_reconcile_seconds", "choosy", large.path()))
                .isGreaterThanOrEqualTo(1);
    }

    @Test
    void aControllerThatIsStalledEverywhereMakesTheHostUnreadyUntilItIsDisabled(Host host) {
        Web web = Web.of(host);
        hangIn(host, "frozen", small, large);

        eventually(() -> {
            assertThat(web.get("/readyz").body()).startsWith("not ready\nfrozen is stalled: ");
            assertThat(web.metric("hotloop_controller_stalled", "frozen")).isOne();
            var status = operator.json("status");
            assertThat(status.path("ready").asBoolean()).isFalse();
            assertThat(status.at("/stalls/0/controller").asString()).isEqualTo("frozen");
        });

        operator.runs("disable", "frozen");
        eventually(() -> assertThat(web.get("/readyz").body()).isEqualTo("ok\n"));
        assertThat(host.controller("frozen").queued()).isPositive();
    }

    @Test
    void aRestartedHostIsNotReadyBeforeItsDeployedControllersAre(Host host) throws IOException {
        Path gate = Files.writeString(operator.home().resolve(Stamper.GATE), "");
        operator.runs(
                "deploy", StamperJar.labelled("late").fault("activation-hangs").writeTo(jars));
        Files.delete(gate);

        host.restart();
        var atReady = host.admin().whenReady().thenApply(ready -> host.admin().controllers());
        eventually(() -> assertThat(operator.runs("status"))
                .containsPattern("Ready: +no")
                .contains("still starting the deployed bundles"));
        Files.writeString(gate, "");

        assertThat(atReady.join()).extracting(ControllerInfo::name).contains("stamper");
        operator.runs("undeploy", "stamper");
    }

    @Test
    void aHostDoesNotBecomeReadyByStoppingTheControllerThatWaits(Host host) {
        Web web = Web.of(host);
        host.run(Controller.of(
                Definition.of("lost", Note.class).export("nowhere"), (request, note, client) -> Result.done()));
        eventually(() -> assertThat(web.get("/readyz").body()).contains("nowhere"));
        var ready = host.admin().whenReady();

        host.restart();

        eventually(() -> assertThat(ready).isCancelled());
    }

    @Test
    @Tag("full")
    void whatASwapLeavesBehindIsNamedInStatusInTheMetricsAndOnThePage(Host host, @TempDir Path folder)
            throws Exception {
        Web web = Web.of(host);
        Files.deleteIfExists(operator.home().resolve(Stamper.GATE));
        // A version that is kept for a probation is no leak.
        host.configure("hotloop.deployer", Map.of("probationSeconds", 0));
        operator.runs("deploy", StamperJar.labelled("clean").writeTo(jars));
        operator.runs("deploy", StamperJar.labelled("old").fault("leaks").writeTo(jars));
        operator.runs("deploy", StamperJar.labelled("new").fault("leaks").writeTo(jars));
        hangIn(host, "stuck", small, large);

        eventually(() -> assertThat(operator.runs("status").lines().filter(line -> line.startsWith("Leak:")))
                .singleElement()
                .asString()
                .contains("stamper 1.0.0.old+", "200 threads (200 named <b id=bold>ink-N) and 1 class loader"));
        assertThat(web.metric("hotloop_leaked_threads", "1.0.0.old")).isEqualTo(Stamper.LEAKED);
        assertThat(web.metric("hotloop_leaked_class_loaders", "1.0.0.old")).isOne();
        try (Browser browser = new Browser(folder)) {
            browser.open(web.url());
            eventually(() -> {
                assertThat(browser.texts("#leaks li"))
                        .singleElement()
                        .asString()
                        .contains("stamper 1.0.0.old", "200 threads, 1 class loader", "200 × <b id=bold>ink-N");
                assertThat(browser.texts("#slowest li b")).hasSize(2).allMatch(time -> time.matches("[1-9]\\d? s"));
                assertThat(browser.texts("#largest li").get(0)).startsWith(large.path());
                assertThat(browser.texts("#controllers .controller .stalled")).containsExactly("stalled");
            });
            assertThat(browser.texts("#bold")).isEmpty();
            assertThat(browser.complaints()).isEmpty();
        }

        endWhatHangs();
        eventually(() -> {
            System.gc();
            assertThat(operator.json("status").path("leaks")).isEmpty();
        });
        operator.runs("undeploy", "stamper");
    }
}
