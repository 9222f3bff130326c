package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitNoProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitText;
import static dev.hotloop.suite.faults.Gadgets.retext;
import static dev.hotloop.suite.faults.Gadgets.served;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.admin.WorkspaceInfo;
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
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Exports, endpoints and workspaces that come and go. A second shard is played by a second proxy. */
@Tag("slow")
class TopologyTest {
    private static final Predicate<Call> SLICES = call -> call.concerns("apiexportendpointslices");
    private static final Predicate<Call> VIRTUAL = call -> call.url().startsWith("/services/");

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private static Workspace east;
    private static Workspace west;
    private FaultProxy proxy;

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
        List<Workspace> both = hotloop.workspaces(2);
        east = both.get(0);
        west = both.get(1);
    }

    @BeforeEach
    void startProxy() {
        proxy = hotloop.proxy();
    }

    @Test
    void anEndpointThatIsListedBeforeItServesIsNamedAndThenUsed() {
        Registration early = proxy.inject(VIRTUAL, new Fault.Answer(503));
        Host host = echoing(Gadgets.definition("echo"));

        awaitProblem(host, proxy.url(), "HTTP 503");
        assertThat(host.manager().host().ready()).isFalse();
        early.close();

        served(east, "early");
        awaitNoProblem(host);
    }

    @Test
    void theLimitOnObjectsSparesSlicesAndBindings() {
        String note = "{\"metadata\": {\"annotations\": {\"note\": \"" + "x".repeat(8192) + "\"}}}";
        hotloop.provider()
                .request("PATCH", "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/faults", Json.parse(note));
        east.request("PATCH", Gadgets.BINDING, Json.parse(note));

        hotloop.startHost(proxy, Map.of("objectBytes", 4096)).run(Gadgets.echo(Gadgets.definition("echo")));

        served(east, "spared");
    }

    @Test
    void aMissingPermissionIsNamedUntilItIsGranted() {
        Registration refusal = proxy.inject(VIRTUAL, new Fault.Answer(403));
        Host host = echoing(Gadgets.definition("echo"));

        awaitProblem(host, "lacks the permission", "apiexports/content");
        refusal.close();

        served(east, "granted");
        awaitNoProblem(host);
    }

    @Test
    void aDeadEndpointIsNamedWhileTheLiveOneIsServedAndThenJoins() {
        FaultProxy second = secondShard().proxy();
        Registration dead = second.inject(call -> true, new Fault.Cut());
        Host host = echoing(Gadgets.definition("echo"));
        Gadget waiting = west.create(Gadget.of("beside", "first"));

        served(east, "beside");
        awaitProblem(host, "export faults", second.url().replace("http://", ""));
        assertThat(host.manager().host().ready()).isTrue();
        dead.close();

        awaitText(west, waiting, "first");
        awaitNoProblem(host);
    }

    @Test
    void twoShardsGetTheirOwnWritesAndOneCanBeWithdrawnAndReturn() {
        Shard second = secondShard();
        List<Call> atFirst = writes(proxy);
        List<Call> atSecond = writes(second.proxy());
        List<String> gone = new CopyOnWriteArrayList<>();
        Host host = echoing(Gadgets.definition("echo").gone((request, last, client) -> gone.add(request.toString())));
        Gadget inEast = served(east, "twin");
        Gadget inWest = served(west, "twin");
        String westCluster = west.cluster();
        assertThat(atFirst).isNotEmpty().noneMatch(call -> call.isIn(westCluster));
        assertThat(atSecond).isNotEmpty().allMatch(call -> call.isIn(westCluster));

        second.listing().close();
        touchSlice();
        awaitProblem(host, "no longer lists " + second.proxy().url());
        retext(west, inWest, "meanwhile");
        retext(east, inEast, "second");
        awaitText(east, inEast, "second");
        assertThat(west.get(Gadget.class, "twin").orElseThrow().status().text()).isEqualTo("first");

        list(second.proxy());
        touchSlice();
        awaitText(west, inWest, "meanwhile");
        assertThat(gone).isEmpty();
    }

    @Test
    void aHostThatIsLimitedToASliceOfItsOwnFollowsOnlyThat() {
        Host host = hotloop.startHost(proxy, Map.of("sliceSuffix", "-own"));
        host.run(Gadgets.echo(Gadgets.definition("echo")));
        awaitProblem(host, "faults-own does not exist", "sliceSuffix");
        assertThat(host.admin().watches()).isEmpty();

        hotloop.provider().applyYaml("""
                apiVersion: apis.kcp.io/v1alpha1
                kind: APIExportEndpointSlice
                metadata: {name: faults-own}
                spec:
                  export: {path: "%s", name: faults}
                """.formatted(hotloop.provider().path()));

        served(east, "sliced");
        awaitNoProblem(host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"binding", "workspace"})
    void finalizersFinishAndNothingIsLeftAfterTheDeletionOfA(String what) {
        Workspace leaving = hotloop.workspace();
        List<String> cleaned = new CopyOnWriteArrayList<>();
        Host host = hotloop.startHost(proxy);
        Controller<Gadget> echo = Gadgets.echo(Gadgets.definition("echo"));
        host.run(Controller.of(
                Gadgets.definition("timers")
                        .inWorkspaces(leaving.path()::equals)
                        .finalizer("faults.hotloop.dev/hold", (request, gadget, client) -> {
                            cleaned.add(gadget.name());
                            return Result.done();
                        }),
                (request, gadget, client) -> {
                    echo.reconcile(request, gadget, client);
                    if (gadget.name().equals("failing")) {
                        throw new IllegalStateException("on purpose");
                    }
                    return Result.refreshAfter(Duration.ofHours(1));
                }));
        host.awaitReady();
        int cachedBefore = cachedGadgets(host);
        served(leaving, "refreshing");
        served(leaving, "failing");
        await().until(() -> host.admin().queue("timers").size() == 2);

        if (what.equals("binding")) {
            leaving.request("DELETE", Gadgets.BINDING, null);
        } else {
            leaving.remove();
        }

        await().untilAsserted(() -> {
            assertThat(cleaned).contains("refreshing", "failing");
            assertThat(host.admin().workspaces()).map(WorkspaceInfo::path).doesNotContain(leaving.path());
            assertThat(host.admin().queue("timers")).isEmpty();
            assertThat(host.controller("timers").failing()).isZero();
            assertThat(cachedGadgets(host)).isEqualTo(cachedBefore);
        });
    }

    /** Makes the server send the slice again, so that the proxy can show it differently. */
    private static void touchSlice() {
        hotloop.provider()
                .request(
                        "PATCH",
                        "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices/faults",
                        Json.parse("{\"metadata\": {\"labels\": {\"touched\": \"" + hotloop.unique("at") + "\"}}}"));
    }

    private static int cachedGadgets(Host host) {
        return host.admin().watches().stream()
                .filter(watch -> watch.kind().equals("Gadget"))
                .mapToInt(WatchInfo::objects)
                .sum();
    }

    private record Shard(FaultProxy proxy, Registration listing) {}

    /** From now on only the new proxy shows the workspace {@code west}, and it shows no other. */
    private Shard secondShard() {
        String cluster = west.cluster();
        FaultProxy second = hotloop.proxy();
        proxy.inject(VIRTUAL, only(owner -> !owner.equals(cluster)));
        second.inject(VIRTUAL, only(cluster::equals));
        return new Shard(second, list(second));
    }

    private Registration list(FaultProxy second) {
        return proxy.inject(SLICES, new Fault.Rewrite(text -> {
            JsonNode json = Json.parse(text);
            for (JsonNode endpoints : json.findValues("endpoints")) {
                String url = endpoints.at("/0/url").asString();
                ((ArrayNode) endpoints).addObject().put("url", url.replace(proxy.url(), second.url()));
            }
            return json.toString();
        }));
    }

    private static Fault only(Predicate<String> clusters) {
        Predicate<JsonNode> foreign =
                object -> object.at("/metadata/annotations").has("kcp.io/cluster")
                        && !clusters.test(object.at("/metadata/annotations/kcp.io~1cluster")
                                .asString());
        return new Fault.Rewrite(text -> {
            JsonNode json = text.startsWith("{") ? Json.parse(text) : Json.object();
            if (json.path("items") instanceof ArrayNode items) {
                items.removeIf(foreign);
                return json.toString();
            }
            return foreign.test(json.path("object")) ? "" : text;
        });
    }

    private static List<Call> writes(FaultProxy at) {
        List<Call> writes = new CopyOnWriteArrayList<>();
        at.observe(call -> {
            if (call.isWrite()) {
                writes.add(call);
            }
        });
        return writes;
    }

    private Host echoing(Definition<Gadget> definition) {
        Host host = hotloop.startHost(proxy);
        host.run(Gadgets.echo(definition));
        return host;
    }
}
