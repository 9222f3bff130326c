package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitNoProblem;
import static dev.hotloop.suite.faults.Gadgets.awaitProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.State;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.suite.faults.gadgets.Bug;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.testkit.Call;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Several hosts in this JVM, each behind a proxy of its own. */
@Tag("slow")
class HostsTest {
    private static final String BUNDLE = "dev.hotloop.suite.gadgets";
    private static final String DECISIONS = "/api/v1/namespaces/default/configmaps/hotloop-decisions";
    private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases";
    private static final Path JAR = Gadgets.jar();

    /** So long that a take-over within a test's patience cannot have waited for it. */
    private static final int ENDLESS = 3600;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    private static List<Workspace> workspaces;
    private static List<Tenant> tenants;
    private final List<Member> members = new CopyOnWriteArrayList<>();

    /** @param writes those to tenants' workspaces */
    private record Member(Host host, FaultProxy proxy, List<Call> writes) {
        String role() {
            return host.manager().host().role();
        }

        boolean serves(String workspace) {
            return Gadgets.managerOf(host).serves("gadgets", workspace);
        }
    }

    @BeforeAll
    static void install() {
        hotloop.install(JAR);
        workspaces = hotloop.workspaces(4);
        tenants = workspaces.stream().map(Tenant::new).toList();
    }

    @Test
    void aStandbyHasWarmCachesNeverWritesAndTakesOverAtOnceOnACleanStop() {
        Member active = active(ENDLESS);
        Member standby = join("standby", ENDLESS, JAR);
        changeAllAndAwait();
        await().until(() -> cached(standby) == cached(active));
        assertThatThrownBy(() ->
                        standby.host.manager().client(workspaces.get(0).path()).create(Gadget.of("no", "")))
                .isInstanceOf(ApiException.Fenced.class);
        assertThat(standby.role()).isEqualTo("standby");
        assertThat(standby.writes).isEmpty();

        active.host.close();

        changeAllAndAwait();
        assertThat(standby.role()).isEqualTo("active");
    }

    @Test
    void aTakeOverStartsWithoutAListAndThenMakesUpForAWatchThatLagged() {
        Workspace workspace = hotloop.workspace();
        Consumer<Host> echo = host -> host.run(Controller.of(Gadgets.definition("echo"), (request, gadget, client) -> {
            if (request.workspace().equals(workspace.path())
                    && !gadget.statusOrEmpty().text().equals(gadget.spec().text())) {
                client.editStatus(
                        gadget, now -> now.with(new Gadget.Status(gadget.spec().text(), "", 0)));
            }
            return Result.done();
        }));
        Member active = join("standby", ENDLESS, echo);
        Gadget gadget = Gadgets.served(workspace, "lagging");
        Member standby = join("standby", ENDLESS, echo);
        await().until(() -> cached(standby) == cached(active));
        standby.proxy.inject(call -> call.isWatch() && call.concerns("gadgets"), new Fault.Stall());
        Registration noList =
                standby.proxy.inject(call -> !call.isWatch() && call.concerns("gadgets"), new Fault.Stall());
        active.host.awaitIdle();
        workspace.patchStatus(gadget, "{\"status\": {\"text\": \"the old host's last word\"}}");

        active.host.close();
        await().until(() ->
                standby.host.runs().stream().anyMatch(run -> run.object().name().equals("lagging")));
        noList.close();

        Gadgets.awaitText(workspace, gadget, "first");
        workspace.delete(gadget);
    }

    @Test
    void aHostNoticesAtOnceThatItsLeaseWasDeletedAndJoinsAgain() {
        active(ENDLESS);
        String lease = hotloop.provider()
                .request("GET", LEASES, null)
                .at("/items/0/metadata/name")
                .asString();

        hotloop.provider().request("DELETE", LEASES + "/" + lease, null);

        await().until(() ->
                !hotloop.provider().request("GET", LEASES, null).path("items").isEmpty());
        changeAllAndAwait();
    }

    @Test
    void whatWasEnabledWhileAHostWasAwayIsEnabledInItsHomeToo() {
        Member member = active(ENDLESS);
        Path file = member.host.home().resolve("data/disabled.json");
        member.host.disable("gadgets");
        assertThat(file).content().contains("gadgets");

        member.host.stop("runtime");
        hotloop.provider().request("PATCH", DECISIONS, decisions("{\"format\": 1}"));
        member.host.start("runtime");

        await().untilAsserted(() -> assertThat(file).content().doesNotContain("gadgets"));
    }

    @Test
    void aHostThatCannotRenewStopsWritingBeforeAnotherStartsAndReturnsAsStandby() {
        Member first = active(6);
        Member second = join("standby", 6, JAR);
        List<Member> writers = new CopyOnWriteArrayList<>();
        for (Member member : members) {
            member.proxy.observe(call -> {
                if (isTenantWrite(call)) {
                    writers.add(member);
                }
            });
        }
        changeAllAndAwait();

        Registration cutOff = first.proxy.inject(call -> call.concerns("leases"), new Fault.Cut());
        await().until(() -> {
            changeAll();
            return writers.contains(second);
        });
        awaitProblem(first.host, "cannot confer");
        cutOff.close();
        awaitNoProblem(first.host);
        changeAllAndAwait();

        assertThat(writers.lastIndexOf(first)).isNotNegative().isLessThan(writers.indexOf(second));
        assertThat(first.role()).isEqualTo("standby");
    }

    @Test
    void shardedHostsDivideTheWorkspacesAndOnlyTheShareOfOneThatComesOrGoesMoves() {
        List<String> paths =
                IntStream.range(0, 300).mapToObj(n -> "root:tenant-" + n).toList();
        Member first = join("sharded", ENDLESS, JAR);
        Member second = join("sharded", ENDLESS, JAR);
        Map<String, Member> ofTwo = awaitDivision(paths, first, second);

        changeAll();
        Member third = join("sharded", ENDLESS, JAR);
        changeAll();
        Map<String, Member> ofThree = awaitDivision(paths, first, second, third);
        assertThat(paths).allMatch(path -> ofThree.get(path) == ofTwo.get(path) || ofThree.get(path) == third);
        changeAllAndAwait();
        members.forEach(member -> member.host.awaitIdle());
        members.forEach(member -> member.writes.clear());
        changeAllAndAwait();
        for (Workspace workspace : workspaces) {
            String cluster = workspace.cluster();
            assertThat(members)
                    .allMatch(member -> member.serves(workspace.path())
                            == member.writes.stream().anyMatch(call -> call.isIn(cluster)));
        }

        changeAll();
        first.host.close();
        Map<String, Member> after = awaitDivision(paths, second, third);
        assertThat(paths).allMatch(path -> after.get(path) == ofThree.get(path) || ofThree.get(path) == first);
        changeAllAndAwait();
    }

    @Test
    @Tag("full")
    void eachWorkspaceIsCachedByOneShardedHostAndThenByTheOneThatTakesItOver() {
        Consumer<Host> echo = host -> host.run(Gadgets.echo(Gadgets.definition("echo")));
        Member first = join("sharded", ENDLESS, echo);
        Member second = join("sharded", ENDLESS, echo);
        Map<Workspace, Gadget> gadgets = workspaces.stream()
                .collect(Collectors.toMap(workspace -> workspace, workspace -> Gadgets.served(workspace, "divided")));

        await().untilAsserted(() ->
                assertThat(workspaces).allMatch(workspace -> caches(first, workspace) != caches(second, workspace)));

        first.host.close();
        gadgets.forEach((workspace, gadget) -> workspace.patch(gadget, "{\"spec\": {\"text\": \"later\"}}"));
        gadgets.forEach((workspace, gadget) -> Gadgets.awaitText(workspace, gadget, "later"));
        assertThat(workspaces).allMatch(workspace -> caches(second, workspace));
        gadgets.forEach(Workspace::delete);
    }

    @Test
    void aFailoverDoesNotEnableWhatWasDisabled() {
        Member active = active(ENDLESS);
        active.host.disable("gadgets");
        changeAll();
        active.host.close();

        Member next = active(ENDLESS);

        assertThat(next.host.controller("gadgets").state()).isEqualTo(State.DISABLED);
        await().until(() -> next.host
                .admin()
                .why("gadgets", Request.at(workspaces.get(0).path(), "shared"))
                .get(0)
                .detail()
                .contains("disabled"));
        assertThat(next.writes).isEmpty();
        next.host.enable("gadgets");
        changeAllAndAwait();
    }

    @Test
    void aHostThatLacksTheWantedJarSaysSoAndLeavesTheWorkToOneThatHasIt() {
        Member current = active(ENDLESS);
        current.host.admin().requireOnAllHosts(BUNDLE, true);
        Member behind = join("standby", ENDLESS, Gadgets.jar(Bug.IGNORES_CHANGES));
        awaitProblem(
                behind.host,
                BUNDLE,
                "lacks the wanted version " + current.host.controller("gadgets").version());

        Member other = join("standby", ENDLESS, JAR);
        current.host.close();
        changeAllAndAwait();
        assertThat(behind.writes).isEmpty();

        behind.host.redeploy("gadgets", JAR);
        awaitNoProblem(behind.host);
        other.host.close();
        changeAllAndAwait();
    }

    @Test
    void decisionsThatCannotBeReadAreNamedAndNotOverwritten() {
        Member member = active(ENDLESS);
        member.host.admin().requireOnAllHosts(BUNDLE, true);

        hotloop.provider().request("PATCH", DECISIONS, decisions("{oops"));

        awaitProblem(member.host, "hotloop-decisions", "not valid JSON");
        assertThat(hotloop.provider()
                        .request("GET", DECISIONS, null)
                        .at("/data/decisions.json")
                        .asString())
                .isEqualTo("{oops");
        hotloop.provider().request("DELETE", DECISIONS, null);
        awaitNoProblem(member.host);
        changeAllAndAwait();
    }

    @Test
    void aLoneHostServesWithItsOwnJarWhenNoLiveHostHasTheWantedOne() {
        Member former = join("standby", ENDLESS, Gadgets.jar(Bug.IGNORES_CHANGES));
        former.host.admin().requireOnAllHosts(BUNDLE, true);
        former.host.close();

        Member next = join(Map.of());

        changeAllAndAwait();
        assertThat(next.host.admin().host().problems()).isEmpty();
    }

    @Test
    void ofTwoHostsWithDefaultSettingsOnlyOneReconciles() {
        Member first = join(Map.of());
        Member second = join(Map.of("hosts", "single"));
        changeAllAndAwait();
        await().until(() -> Gadgets.managerOf(second.host).ranOnOtherHosts());

        assertThat(second.host.runs()).isEmpty();
        assertThat(second.host.writes()).isZero();
        assertThat(Gadgets.managerOf(first.host).ranOnOtherHosts()).isFalse();
        first.host.close();
        changeAllAndAwait();
    }

    @Test
    void hostsWithOverlappingWorkspacesEachServeTheirOwnAndOneServesTheOverlap() {
        List<String> paths = workspaces.stream().map(Workspace::path).toList();
        Member first = join(Map.of("workspaces", String.join(",", paths.subList(0, 2))));
        Member second = join(Map.of("workspaces", String.join(",", paths.subList(1, 4))));
        changeAllAndAwait();

        assertThat(paths).filteredOn(first::serves).isEqualTo(paths.subList(0, 2));
        assertThat(paths).filteredOn(second::serves).isEqualTo(paths.subList(2, 4));
        first.host.close();
        await().until(() -> second.serves(paths.get(1)));
        assertThat(second.serves(paths.get(0))).isFalse();
    }

    @Test
    void aHostServesABundleThatTheSeniorOneLacks() {
        Member senior = join(
                "standby",
                ENDLESS,
                host -> host.run(Gadgets.echo(Gadgets.definition("echo").inWorkspaces(path -> false))));

        join(Map.of());

        changeAllAndAwait();
        assertThat(senior.role()).isEqualTo("active");
    }

    @Test
    void aHostTakesOverTheLeaseThatWasLeftInItsHomeAndListsOnlyOnce() {
        Member member = active(ENDLESS);
        changeAllAndAwait();
        Registration cut = member.proxy.inject(
                call -> call.concerns("leases") && call.method().equals("DELETE"), new Fault.Cut());
        member.host.stop("runtime");
        assertThat(hotloop.provider().request("GET", LEASES, null).path("items"))
                .hasSize(1);
        List<Call> lists = new CopyOnWriteArrayList<>();
        member.proxy.observe(call -> {
            if (call.concerns("gadgets") && call.url().contains("/clusters/*/") && !call.isWatch()) {
                lists.add(call);
            }
        });
        cut.close();

        member.host.start("runtime");

        changeAllAndAwait();
        assertThat(lists).isNotEmpty().doesNotHaveDuplicates();
    }

    @Test
    void aDisabledFileThatWasNeverSharedJoinsTheDecisions(@TempDir Path home) throws IOException {
        Member former = active(ENDLESS);
        former.host.admin().disable("gadgets", Workspaces.matching("root:stored"));
        former.host.close();
        Files.writeString(
                Files.createDirectory(home.resolve("data")).resolve("disabled.json"),
                "{\"format\": 1, \"bundles\": {\"gadgets\": [\"root:filed\"]}, \"controllers\": {}}");

        try (Host host = hotloop.startHost(home)) {
            Gadgets.install(host, JAR);
            host.awaitReady();

            assertThat(List.of("root:stored", "root:filed", "root:other"))
                    .filteredOn(path -> Gadgets.managerOf(host).serves("gadgets", path))
                    .containsExactly("root:other");
            assertThat(storedDecisions()).contains("root:stored", "root:filed");
        }
    }

    @Test
    void aLoneHostThatIsCutOffKeepsItsWorkAndCanBeDisabled() {
        Member member = active(3);
        Registration cutOff = member.proxy.inject(Call::isCoordination, new Fault.Cut());
        await().until(() -> member.role().equals("standby"));

        member.host.admin().disable("gadgets", Workspaces.matching("root:paused"));

        assertThat(member.serves("root:paused")).isFalse();
        assertThat(member.serves("root:other")).isTrue();
        awaitProblem(member.host, "only on this host");
        cutOff.close();
        await().untilAsserted(() -> assertThat(storedDecisions()).contains("root:paused"));
        changeAllAndAwait();
    }

    @Test
    void aHostThatMayNotUseLeasesSaysToRunInstall() {
        FaultProxy proxy = hotloop.proxy();
        proxy.inject(call -> call.concerns("leases"), new Fault.Answer(403));

        awaitProblem(hotloop.startHost(proxy), "Run `hotloop install`");
    }

    private static JsonNode decisions(String text) {
        return Json.object().set("data", Json.object().put("decisions.json", text));
    }

    private static String storedDecisions() {
        return hotloop.provider()
                .request("GET", "/api/v1/namespaces/default/configmaps", null)
                .toString();
    }

    private Member active(int leaseSeconds) {
        Member member = join("standby", leaseSeconds, JAR);
        await().until(() -> member.role().equals("active"));
        return member;
    }

    private Member join(String mode, int leaseSeconds, Path jar) {
        return join(mode, leaseSeconds, host -> Gadgets.install(host, jar));
    }

    private Member join(String mode, int leaseSeconds, Consumer<Host> install) {
        return join(Map.of("hosts", mode, "leaseSeconds", leaseSeconds), install);
    }

    private Member join(Map<String, ?> settings) {
        return join(settings, host -> Gadgets.install(host, JAR));
    }

    private Member join(Map<String, ?> settings, Consumer<Host> install) {
        FaultProxy proxy = hotloop.proxy();
        List<Call> writes = new CopyOnWriteArrayList<>();
        proxy.observe(call -> {
            if (isTenantWrite(call)) {
                writes.add(call);
            }
        });
        Host host = hotloop.startHost(proxy, settings);
        install.accept(host);
        host.awaitReady();
        Member member = new Member(host, proxy, writes);
        members.add(member);
        return member;
    }

    /** Waits until each path has one host and each host a good part. */
    private static Map<String, Member> awaitDivision(List<String> paths, Member... live) {
        await().untilAsserted(() -> {
            assertThat(paths)
                    .allMatch(path -> List.of(live).stream()
                                    .filter(member -> member.serves(path))
                                    .count()
                            == 1);
            assertThat(live)
                    .allMatch(member -> paths.stream().filter(member::serves).count() > paths.size() / live.length / 2);
        });
        return paths.stream()
                .collect(Collectors.toMap(
                        path -> path,
                        path -> List.of(live).stream()
                                .filter(member -> member.serves(path))
                                .findAny()
                                .orElseThrow()));
    }

    static boolean isTenantWrite(Call call) {
        return call.isWrite() && call.url().startsWith("/services/");
    }

    private static int cached(Member member) {
        return member.host.admin().watches().stream()
                .mapToInt(WatchInfo::objects)
                .sum();
    }

    private static boolean caches(Member member, Workspace workspace) {
        return member.host.admin().diagnostics().largest().stream()
                .anyMatch(large -> large.workspace().equals(workspace.path()));
    }

    private static void changeAll() {
        tenants.forEach(tenant -> tenant.change("shared", hotloop.unique("text"), false));
    }

    private static void changeAllAndAwait() {
        changeAll();
        await().untilAsserted(
                        () -> assertThat(tenants).flatMap(Tenant::findings).isEmpty());
    }
}
