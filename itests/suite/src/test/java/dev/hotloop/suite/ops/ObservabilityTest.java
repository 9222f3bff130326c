package dev.hotloop.suite.ops;

import static dev.hotloop.suite.ops.Web.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ObservabilityTest {
    /** Markup, a terminal's escape, a line break and a change of the writing direction. */
    static final String TENANTS_TEXT = "<img src=x><b id=bold>süß</b>\u001b[2J\nok\u202e";

    static final String AS_SHOWN = "<img src=x><b id=bold>süß</b>\\u001b[2J ok\\u202e";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with("observability", "example").exports("profiles", "marketidentities");

    static Workspace workspace;
    Host host;
    Web web;

    @BeforeAll
    static void twoObjects(Workspace shared) {
        workspace = shared;
        for (String name : new String[] {"tenants-first", "tenants-second"}) {
            workspace.create(MarketIdentity.of(
                    Meta.named(name).withAnnotation("note", TENANTS_TEXT),
                    MarketIdentity.Spec.EMPTY.withMode("localRepo")));
        }
    }

    @BeforeEach
    void ready(Host running) {
        host = running;
        host.awaitReady();
        web = Web.of(host);
    }

    Registration run(String name, Reconciler<MarketIdentity> reconciler) {
        return host.run(Controller.of(Definition.of(name, MarketIdentity.class).workers(1), reconciler));
    }

    @Test
    void reconcilesAreCountedUnderControllerRuntimesNames() throws Exception {
        AtomicInteger failures = new AtomicInteger(2);
        run("counted", (request, identity, client) -> {
            if (identity.name().equals("tenants-first") && failures.getAndDecrement() > 0) {
                throw new IllegalStateException("not yet");
            }
            return Result.done();
        });

        String counted = "controller=\"counted\"";
        eventually(() -> assertThat(web.metric("controller_runtime_reconcile_total", counted, "result=\"success\""))
                .isGreaterThanOrEqualTo(2));
        eventually(() -> assertThat(web.metric("controller_runtime_reconcile_errors_total", counted))
                .isEqualTo(2));
        host.awaitIdle();
        long runs = host.runs().stream()
                .filter(run -> run.controller().equals("counted"))
                .count();
        assertThat(web.metric("controller_runtime_reconcile_total", counted)).isEqualTo(runs);
        assertThat(web.metric("controller_runtime_reconcile_total", counted, "result=\"error\""))
                .isEqualTo(2);
        assertThat(web.metric("controller_runtime_reconcile_time_seconds_count", counted))
                .isEqualTo(runs);
        assertThat(web.metric("workqueue_queue_duration_seconds_bucket", "name=\"counted\"", "le=\"+Inf\""))
                .isEqualTo(runs);
        assertThat(web.metric("workqueue_adds_total", counted)).isGreaterThanOrEqualTo(runs);
        assertThat(web.metric("workqueue_retries_total", counted)).isEqualTo(2);
        assertThat(host.manager().client(workspace.path()).list(MarketIdentity.class))
                .hasSize(2);
        assertThat(web.metric("rest_client_requests_total", "code=\"200\"", "method=\"GET\""))
                .isPositive();
        assertThat(web.metric("leader_election_master_status")).isOne();
        assertThat(web.metric("hotloop_workspaces", "served=\"true\"")).isPositive();
        assertThat(web.metric("hotloop_watch_objects", "kind=\"MarketIdentity\""))
                .isEqualTo(2);
        assertThat(web.metric("hotloop_largest_workspace_objects", "\"" + workspace.path() + "\""))
                .isGreaterThanOrEqualTo(2);
        assertThat(web.get("/metrics").body()).doesNotContain("tenants-");
    }

    @Test
    void reviewsAreCountedAndAnUnknownPathAddsNoSeries() throws Exception {
        String review = """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1"}}""";

        host.service(Webhooks.class)
                .review("/validate/tenants-path", Json.bytes(Json.parse(review)))
                .join();

        String unknown = "webhook=\"unknown\"";
        assertThat(web.metric("controller_runtime_webhook_requests_total", unknown, "code=\"503\""))
                .isOne();
        assertThat(web.metric("controller_runtime_webhook_latency_seconds_count", unknown))
                .isOne();
    }

    @Test
    void aReconcileThatHangsShowsInTheGaugesButFailsNoProbe() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        run("stuck", (request, identity, client) -> {
            release.await();
            return Result.done();
        });

        String stuck = "controller=\"stuck\"";
        try {
            eventually(() -> {
                assertThat(web.metric("controller_runtime_active_workers", stuck))
                        .isOne();
                assertThat(web.metric("workqueue_depth", stuck)).isOne();
            });
            double age = web.metric("workqueue_longest_running_processor_seconds", stuck);
            assertThat(age).isPositive();
            assertThat(web.metric("workqueue_unfinished_work_seconds", stuck)).isGreaterThan(age);
            assertThat(web.get("/healthz").body()).isEqualTo("ok\n");
            assertThat(web.get("/readyz").statusCode()).isEqualTo(200);
        } finally {
            release.countDown();
        }
        eventually(() -> assertThat(web.metric("workqueue_unfinished_work_seconds", stuck))
                .isZero());
    }

    @Test
    void readinessNamesAMissingExportWhileTheHostStaysHealthy() throws Exception {
        Registration lost = host.run(Controller.of(
                Definition.of("lost", MarketIdentity.class).export("nowhere"),
                (request, identity, client) -> Result.done()));

        eventually(() -> {
            var reply = web.get("/readyz");
            assertThat(reply.statusCode()).isEqualTo(503);
            assertThat(reply.body()).startsWith("not ready\n").contains("lost", "nowhere");
        });
        assertThat(web.get("/healthz").statusCode()).isEqualTo(200);
        assertThat(web.metric("hotloop_ready")).isZero();

        lost.close();
        eventually(() -> assertThat(web.get("/readyz").statusCode()).isEqualTo(200));
        assertThat(web.get("/metrics").body()).doesNotContain("\"lost\"");
    }

    @Test
    void healthFailsWhileTheRuntimeIsStopped() throws Exception {
        host.stop("runtime");
        try {
            assertThat(web.get("/healthz").statusCode()).isEqualTo(503);
        } finally {
            host.start("runtime");
        }
        eventually(() -> assertThat(web.get("/healthz").statusCode()).isEqualTo(200));
    }

    @Test
    void aTakenPortIsNamedAndUsedOnceItIsFreeWithTheCountsKept() throws Exception {
        host.controller("profile");
        double swaps = web.metric("hotloop_swaps_total", "\"profile\"");
        host.redeploy("example");
        eventually(() ->
                assertThat(web.metric("hotloop_swaps_total", "\"profile\"")).isEqualTo(swaps + 1));

        int port;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = taken.getLocalPort();
            host.configure("hotloop.observability", Map.of("port", port));
            eventually(() -> assertThat(Web.announced(host, "hotloop.problem"))
                    .singleElement()
                    .asString()
                    .contains(":" + port, "etc/hotloop.observability.cfg"));
        }

        Web moved = Web.of(host);
        assertThat(moved.url()).isEqualTo("http://127.0.0.1:" + port);
        assertThat(moved.metric("hotloop_swaps_total", "\"profile\"")).isEqualTo(swaps + 1);
        assertThat(Web.announced(host, "hotloop.problem")).isEmpty();
    }

    @Test
    @Tag("full")
    void promtoolAcceptsTheMetrics(@TempDir Path folder) throws Exception {
        run("linted", (request, identity, client) -> Result.done());
        eventually(() -> assertThat(web.metric("controller_runtime_reconcile_total", "\"linted\""))
                .isPositive());
        Files.writeString(folder.resolve("metrics"), web.get("/metrics").body());

        assertThat(Program.start(folder, "sh", "-c", "promtool check metrics < metrics")
                        .endsWith(0))
                .isEmpty();
    }

    @Test
    @Tag("full")
    void thePageFollowsTheHostAndShowsATenantsTextAsText(@TempDir Path folder) throws Exception {
        try (Browser browser = new Browser(folder)) {
            browser.open(web.url());
            eventually(() -> assertThat(browser.texts("#verdict")).containsExactly("ready"));
            assertThat(browser.texts("#controllers .bundle"))
                    .singleElement()
                    .asString()
                    .contains("example", host.controller("profile").version(), "running");

            Registration failing = run("picky", (request, identity, client) -> {
                throw new IllegalArgumentException(
                        identity.metadata().annotation("note").orElseThrow());
            });
            eventually(() -> {
                assertThat(browser.texts("#failing li"))
                        .hasSize(2)
                        .allSatisfy(item ->
                                assertThat(item).contains("tenants-", workspace.path(), "picky", AS_SHOWN, "in a row"));
                assertThat(browser.texts("#busiest li"))
                        .singleElement()
                        .asString()
                        .startsWith(workspace.path());
                assertThat(browser.texts("#errors .band")).contains("picky");
                assertThat(browser.texts("#rate .band")).contains("picky");
            });
            assertThat(browser.texts("main img, #bold")).isEmpty();
            failing.close();
            eventually(() -> assertThat(browser.texts("#failing li")).containsExactly("None."));

            int marks = browser.texts("#depth .swap").size();
            host.redeploy("example");
            eventually(() -> assertThat(browser.texts("#depth .swap"))
                    .hasSize(marks + 1)
                    .first()
                    .asString()
                    .contains("deploy example"));

            assertThat(browser.texts("#controllers .controller"))
                    .satisfiesExactly(
                            row -> assertThat(row).startsWith("database"),
                            row -> assertThat(row).startsWith("profile"));
            browser.click("#controllers button");
            assertThat(browser.texts("#controllers .controller")).isEmpty();
            assertThat(browser.fetched()).isNotEmpty().allMatch(url -> url.startsWith(web.url() + "/"));
            assertThat(browser.complaints()).isEmpty();

            host.stop("observability");
            try {
                eventually(() -> assertThat(browser.texts("#verdict")).containsExactly("no answer from the host"));
            } finally {
                host.start("observability");
            }
        }
    }
}
