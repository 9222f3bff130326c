package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitText;
import static dev.hotloop.suite.faults.Gadgets.retext;
import static dev.hotloop.suite.faults.Gadgets.served;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the network and a busy server do to watches and writes. */
@Tag("full")
class NetworkFaultsTest {
    private static final Predicate<Call> WATCH = call -> call.isWatch() && call.concerns("gadgets");
    private static final Predicate<Call> CREATE =
            call -> call.isWrite() && call.method().equals("POST");

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private static Workspace workspace;
    private FaultProxy proxy;

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
        workspace = hotloop.workspace();
    }

    @BeforeEach
    void startProxy() {
        proxy = hotloop.proxy();
    }

    @Test
    void aSilentWatchIsReplacedFiveSecondsAfterItsTimeWithoutAList() {
        List<Long> began = arrivals(WATCH);
        Host host = echoing(Map.of("watchSeconds", 2));
        Gadget gadget = served(workspace, "silent");

        // The watch that carries this event passes on nothing more, not even its end.
        AtomicInteger silent = new AtomicInteger();
        proxy.inject(
                WATCH,
                new Fault.Rewrite(
                        event -> event.contains("unheard") && silent.compareAndSet(0, began.size()) ? "" : event));
        proxy.inject(call -> WATCH.test(call) && began.size() == silent.get(), new Fault.Stall());
        retext(workspace, gadget, "unheard");

        awaitText(workspace, gadget, "unheard");
        assertThat(Duration.ofNanos(began.get(silent.get()) - began.get(silent.get() - 1)))
                .isBetween(Duration.ofSeconds(7), Duration.ofSeconds(12));
        assertThat(lists(host)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "event"})
    void changesAndDeletionsInTheGapArriveAfterA410(String form) {
        List<String> gone = new CopyOnWriteArrayList<>();
        Host host = hotloop.startHost(proxy);
        host.run(Gadgets.echo(Gadgets.definition("echo")
                .gone((request, last, client) -> gone.add(last.spec().text()))));
        Gadget changed = served(workspace, "changed-" + form);
        Gadget deleted = awaitText(workspace, workspace.create(Gadget.of("deleted-" + form, "deleted")), "deleted");
        Gadget replaced = awaitText(workspace, workspace.create(Gadget.of("replaced-" + form, "replaced")), "replaced");

        List<String> lost = new CopyOnWriteArrayList<>();
        Registration gap = proxy.inject(
                WATCH, new Fault.Rewrite(event -> lost.add(event) && !event.contains("injected") ? "" : event));
        retext(workspace, changed, "second");
        workspace.delete(deleted);
        workspace.delete(replaced);
        Gadget successor = workspace.create(Gadget.of(replaced.name(), "successor"));
        await().until(() -> lost.stream().anyMatch(event -> event.contains("successor")));
        assertThat(gone).isEmpty();
        if (form.equals("status")) {
            Gadgets.expire(proxy, WATCH);
            gap.close();
        } else {
            gap.close();
            proxy.once(
                    WATCH,
                    new Fault.Rewrite(
                            event ->
                                    "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"metadata\":{},\"reason\":\"Expired\",\"code\":410}}"));
            workspace.create(Gadget.of("trigger", "first"));
        }

        awaitText(workspace, changed, "second");
        awaitText(workspace, successor, "successor");
        await().untilAsserted(() -> assertThat(gone).containsExactlyInAnyOrder("deleted", "replaced"));
        assertThat(lists(host)).isEqualTo(2);
    }

    @Test
    void textThatIsSplitInsideItsCharactersArrivesWhole() {
        Gadget listed = workspace.create(Gadget.of("listed", "Größe 世界 🙂"));
        proxy.inject(call -> call.concerns("gadgets"), new Fault.Split(1));
        echoing(Map.of());

        awaitText(workspace, listed, "Größe 世界 🙂");
        retext(workspace, listed, "👩‍🚀 ñ \u2028 €");
        awaitText(workspace, listed, "👩‍🚀 ñ \u2028 €");
    }

    @Test
    void anEventThatIsCutOffIsSentAgain() {
        Host host = echoing(Map.of());
        Gadget gadget = served(workspace, "halved");
        List<Long> began = arrivals(WATCH);
        Registration halving = proxy.inject(WATCH, new Fault.Truncate(200));
        proxy.cut(WATCH);

        retext(workspace, gadget, "second");
        await().until(() -> began.size() > 2);
        halving.close();

        awaitText(workspace, gadget, "second");
        assertThat(lists(host)).isEqualTo(1);
    }

    @Test
    void aQuietWatchThatIsCutNowAndThenIsNoProblem() {
        Host host = echoing(Map.of());
        host.awaitReady();
        Predicate<Call> bindings = call -> call.isWatch() && call.concerns("apibindings");

        for (int cuts = 0; cuts < 3; cuts++) {
            await().during(Duration.ofSeconds(2))
                    .until(() -> proxy.open().stream().anyMatch(bindings));
            proxy.cut(bindings);
            await().until(() -> {
                assertThat(host.manager().host().problems()).isEmpty();
                return proxy.open().stream().anyMatch(bindings);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"discovery", "watch", "write"})
    void retryAfterIsHonoured(String what) {
        Gadget gadget = workspace.create(Gadget.of("busy-" + what, "first"));
        Predicate<Call> which = switch (what) {
            case "discovery" -> call -> call.url().endsWith("/apis/apis.kcp.io/v1alpha1");
            case "watch" -> WATCH;
            default -> call -> call.isWrite() && call.url().contains(gadget.name());
        };
        List<Long> asked = arrivals(which);
        proxy.once(which, new Fault.Answer(429, Duration.ofSeconds(2)));
        echoing(Map.of());

        await().until(() -> !asked.isEmpty());
        // An event must not end this wait, as it does a back-off.
        retext(workspace, gadget, "second");

        awaitText(workspace, gadget, "second");
        await().until(() -> asked.size() > 1);
        assertThat(Duration.ofNanos(asked.get(1) - asked.get(0))).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void aCreateWhoseReplyIsLostIsReportedAsUnknownAndNotSentAgain() {
        Host host = echoing(Map.of());
        served(workspace, "opens-a-connection");
        List<Long> creates = arrivals(CREATE);
        proxy.once(CREATE, new Fault.DropReply());

        assertThatThrownBy(() -> host.manager().client(workspace.path()).create(Gadget.of("once", "first")))
                .isInstanceOf(ApiException.Unavailable.class);

        workspace.await(Gadget.class, "once");
        assertThat(creates).hasSize(1);
    }

    @Test
    void anApplyWhoseReplyIsLostLooksBeforeItCreatesAgain() {
        List<Long> creates = arrivals(CREATE);
        Host host = hotloop.startHost(proxy);
        host.run(Controller.of(
                Gadgets.definition("parent").only(gadget -> gadget.name().equals("parent")),
                (request, gadget, client) -> {
                    client.apply(Gadget.of("child", "first"));
                    client.applyStatus(gadget, new Gadget.Status(gadget.spec().text(), "", 0));
                    return Result.done();
                }));
        proxy.once(CREATE, new Fault.DropReply());
        proxy.inject(WATCH, new Fault.Rewrite(event -> event.contains("\"child\"") ? "" : event));

        served(workspace, "parent");

        assertThat(creates).hasSize(1);
        assertThat(host.controller("parent").errors()).isPositive();
    }

    private Host echoing(Map<String, ?> settings) {
        Host host = hotloop.startHost(proxy, settings);
        host.run(Gadgets.echo(Gadgets.definition("echo")));
        return host;
    }

    private List<Long> arrivals(Predicate<Call> which) {
        List<Long> times = new CopyOnWriteArrayList<>();
        proxy.observe(call -> {
            if (which.test(call)) {
                times.add(System.nanoTime());
            }
        });
        return times;
    }

    private static long lists(Host host) {
        return host.admin().watches().stream()
                .filter(watch -> watch.kind().equals("Gadget"))
                .findFirst()
                .orElseThrow()
                .lists();
    }
}
