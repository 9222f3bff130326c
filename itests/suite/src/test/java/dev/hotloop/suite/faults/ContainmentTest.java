package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.KIND;
import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitText;
import static dev.hotloop.suite.faults.Gadgets.retext;
import static dev.hotloop.suite.faults.Gadgets.served;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.Run;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad object, workspace or reconciler, or one that is past a limit, harms only itself. */
@Tag("full")
class ContainmentTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private static Workspace one;
    private static Workspace other;
    private FaultProxy proxy;
    private String bad;
    private String good;
    private Host host;

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
        List<Workspace> both = hotloop.workspaces(2);
        one = both.get(0);
        other = both.get(1);
    }

    @BeforeEach
    void prepare() {
        proxy = hotloop.proxy();
        bad = hotloop.unique("case") + "-bad";
        good = bad.replace("-bad", "-good");
    }

    @ParameterizedTest
    @CsvSource({"undecodable, spec.serial", "large, objectBytes", "deep, objectDepth"})
    void anUnreadableObjectFailsAloneUntilItIsCorrected(String flaw, String named) {
        String value = switch (flaw) {
            case "undecodable" -> "\"serial\": \"many\"";
            case "large" -> "\"extra\": \"" + "x".repeat(20_000) + "\"";
            default -> "\"extra\": " + "[".repeat(39) + "]".repeat(39);
        };
        Untyped listed = one.create(raw(bad, value));
        start(Map.of("objectBytes", 16_384, "objectDepth", 40), echo());
        Gadget atTheLimit = Gadget.of(good, "first");
        one.create(raw(good, "\"extra\": " + "[".repeat(38) + "]".repeat(38)));
        other.create(raw(bad, value));

        awaitText(one, atTheLimit, "first");
        assertThat(awaitFailure(one, bad)).contains(named);
        assertThat(awaitFailure(other, bad)).contains(named);
        one.patch(listed, "{\"spec\": {\"serial\": null, \"extra\": null}}");
        awaitText(one, Gadget.of(bad, ""), "first");
        other.delete(listed);
    }

    @Test
    void anObjectPastItsWorkspacesBudgetIsStillReconciledAndWritten() {
        Untyped large = one.create(raw(good, "\"extra\": \"" + "x".repeat(20_000) + "\""));
        start(Map.of("workspaceCacheKilobytes", 8), echo());

        awaitText(one, Gadget.of(good, ""), "first");
        one.patch(large, "{\"spec\": {\"text\": \"second\"}}");

        awaitText(one, Gadget.of(good, ""), "second");
    }

    @Test
    void aWorkspaceThatAnswersOnly403DelaysNoOtherAndRecovers() {
        String cluster = one.cluster();
        Registration refusing = proxy.inject(call -> call.isIn(cluster), new Fault.Answer(403));
        start(Map.of(), echo());
        Gadget refused = one.create(Gadget.of(bad, "first"));

        assertThat(awaitFailure(one, bad)).contains(one.path());
        served(other, good);
        assertThat(host.manager().host().ready()).isTrue();
        refusing.close();
        awaitText(one, refused, "first");
    }

    @ParameterizedTest
    @CsvSource({"throws, IllegalStateException: on purpose", "overflows, StackOverflowError", "sleeps, reconcileSeconds"
    })
    void aReconcilerThatMisbehavesFailsOnlyThatKey(String how, String named) {
        Reconciler<Gadget> echo = echo();
        start(Map.of("reconcileSeconds", 2), (request, gadget, client) -> switch (gadget.spec()
                .text()) {
            case "throws" -> throw new IllegalStateException("on purpose");
            case "overflows" -> descend(0);
            case "sleeps" -> sleep();
            default -> echo.reconcile(request, gadget, client);
        });
        Gadget gadget = one.create(Gadget.of(bad, how));

        assertThat(awaitFailure(one, bad)).contains(named);
        served(one, good);
        retext(one, gadget, "mended");
        awaitText(one, gadget, "mended");
    }

    @Test
    void aReconcileThatIgnoresItsInterruptHoldsOnlyItsKeyAndMayWriteNoMore() {
        Semaphore release = new Semaphore(0);
        CompletableFuture<Exception> lateWrite = new CompletableFuture<>();
        Reconciler<Gadget> echo = echo();
        start(Map.of("reconcileSeconds", 2), (request, gadget, client) -> {
            if (gadget.spec().text().equals("hangs")) {
                release.acquireUninterruptibly();
                Thread.interrupted();
                try {
                    return echo.reconcile(request, gadget, client);
                } catch (ApiException e) {
                    lateWrite.complete(e);
                }
            }
            return echo.reconcile(request, gadget, client);
        });
        Gadget gadget = one.create(Gadget.of(bad, "hangs"));
        await().until(release::hasQueuedThreads);
        retext(one, gadget, "mended");

        served(one, good);
        assertThat(one.get(KIND, bad).orElseThrow().status()).isNull();
        release.release();
        awaitText(one, gadget, "mended");
        assertThat(lateWrite.getNow(null)).isInstanceOf(ApiException.Fenced.class);
    }

    @Test
    void aReconcilerThatWritesTheTimeAndThrowsIsSlowedByBackOff() {
        Duration base = Duration.ofMillis(200);
        host = hotloop.startHost(proxy);
        host.run(Controller.of(
                definition().onEveryChange().backoff(base, Duration.ofMinutes(1)), (request, gadget, client) -> {
                    client.applyStatus(gadget, new Gadget.Status(Instant.now().toString(), "", 0));
                    throw new IllegalStateException("on purpose");
                }));
        host.awaitReady();
        one.create(Gadget.of(bad, "first"));

        List<Run> runs = await().until(host::runs, all -> all.size() >= 5);
        for (int failures = 2; failures <= 4; failures++) {
            Duration lessJitter =
                    base.multipliedBy(1L << (failures - 1)).multipliedBy(4).dividedBy(5);
            assertThat(Duration.between(
                            runs.get(failures - 1).started(), runs.get(failures).started()))
                    .isGreaterThan(lessJitter);
        }
    }

    @Test
    void aWorkspaceWithTooManyRequestsInFlightIsRefusedAtOnceAndNoOtherIs() {
        String cluster = one.cluster();
        host = hotloop.startHost(proxy, Map.of("requestsInFlight", 3, "requestSeconds", 300));
        host.run(Controller.of(definition().workers(8), echo()));
        // The first write reads the schema, and it is writes that are counted below.
        served(other, good + 0);
        Registration hanging = proxy.inject(call -> call.isIn(cluster), new Fault.Stall());
        List<Gadget> flood = IntStream.range(0, 6)
                .mapToObj(n -> one.create(Gadget.of(bad + n, "first")))
                .toList();
        await().untilAsserted(() -> assertThat(host.runs())
                .filteredOn(run -> run.outcome() == Run.Outcome.OUTAGE)
                .map(Run::message)
                .isNotEmpty()
                .allSatisfy(message -> assertThat(message).contains(one.path(), "requestsInFlight")));

        served(other, good);
        await().untilAsserted(() -> assertThat(proxy.open())
                .filteredOn(Call::isWrite)
                .filteredOn(call -> call.isIn(cluster))
                .hasSize(3));
        hanging.close();
        flood.forEach(gadget -> awaitText(one, gadget, "first"));
    }

    @Test
    void aWorkspaceThatStopsAnsweringBeforeTheFirstWriteDelaysNoOtherByDefault() {
        String cluster = one.cluster();
        start(Map.of("requestSeconds", 300), echo());
        host.awaitReady();
        Registration hanging = proxy.inject(call -> call.isIn(cluster), new Fault.Stall());
        Gadget stalled = one.create(Gadget.of(bad, "first"));
        await().until(() -> proxy.open().stream().anyMatch(call -> call.isIn(cluster)));

        served(other, good);
        hanging.close();
        awaitText(one, stalled, "first");
    }

    @Test
    void historyIsKeptForNoMoreObjectsThanTheSettingSays() {
        start(Map.of("historyKeys", 2), echo());
        List<String> names = List.of(good + 1, good + 2, good + 3);
        names.forEach(name -> served(one, name));
        host.awaitIdle();

        assertThat(names).map(name -> history(one, name).isEmpty()).containsExactly(true, false, false);
    }

    private static Result descend(long depth) {
        return depth < 0 ? Result.done() : descend(depth + 1);
    }

    private static Result sleep() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
        return Result.done();
    }

    private static Untyped raw(String name, String field) {
        return Untyped.of(KIND, Meta.named(name)).with("spec", Json.parse("{\"text\": \"first\", " + field + "}"));
    }

    private Definition<Gadget> definition() {
        String prefix = bad.replace("bad", "");
        return Gadgets.definition("subject").only(gadget -> gadget.name().startsWith(prefix));
    }

    private Reconciler<Gadget> echo() {
        return Gadgets.echo(definition());
    }

    private void start(Map<String, ?> settings, Reconciler<Gadget> reconciler) {
        host = hotloop.startHost(proxy, settings);
        host.run(Controller.of(definition(), reconciler));
    }

    private List<Run> history(Workspace workspace, String name) {
        return host.admin()
                .why("subject", Request.at(workspace.path(), name))
                .get(0)
                .runs();
    }

    private String awaitFailure(Workspace workspace, String name) {
        return await().ignoreExceptions()
                .until(() -> history(workspace, name).get(0), run -> run.outcome() == Run.Outcome.ERROR)
                .message();
    }
}
