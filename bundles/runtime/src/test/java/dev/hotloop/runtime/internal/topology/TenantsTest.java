package dev.hotloop.runtime.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Clients;
import dev.hotloop.runtime.internal.client.Rights;
import dev.hotloop.runtime.internal.client.Session;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.spi.Stage;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The workspace a has 40 large widgets, and b has one small one. */
class TenantsTest {
    private static final Kind<Untyped> WIDGET =
            new Kind<>("shop.dev", "v1", "Widget", "widgets", false, "shop", Untyped.class);
    private static final Source WIDGETS = Source.of(WIDGET);
    private static final String TEXT = "x".repeat(10_000);
    private static final Map<String, String> TINY_BUDGET = Map.of("workspaceCacheKilobytes", "8");
    private static final Map<String, String> SHARDED = Map.of("hosts", "sharded");

    private final FakeServer server = new FakeServer();
    private volatile RuntimeConfig config = RuntimeConfig.from(key -> null);
    private Topology topology = new Topology(server, null, () -> config);
    private final List<Change> heard = new CopyOnWriteArrayList<>();
    private Thread thread;

    @BeforeEach
    void fill() {
        server.put(
                "apiexportendpointslices", "provider", "shop", "{'status': {'endpoints': [{'url': 'https://one'}]}}");
        server.put("apibindings", "a", "shop", "{'status': {'phase': 'Bound'}}");
        server.put("apibindings", "b", "shop", "{'status': {'phase': 'Bound'}}");
        for (int i = 0; i < 40; i++) {
            server.put(
                    "widgets", "a", "w" + i, "{'metadata': {'labels': {'n': '%d'}}, 'spec': '%s'}".formatted(i, TEXT));
        }
        server.put("widgets", "b", "small", "{'spec': 'small'}");
    }

    @AfterEach
    void stop() {
        thread.interrupt();
        topology.close();
    }

    @Test
    void aWorkspacePastItsBudgetIsAnsweredFromTheServerAndTheOtherFromTheCache() {
        start(TINY_BUDGET);

        // Unlike a read, the usage does not wait for a list that is being taken in.
        await().untilAsserted(() -> {
            assertThat(topology.cacheUsage().get("a").byIdentity()).isEqualTo(40);
            assertThat(topology.cacheUsage().get("a").bytes()).isLessThan(20_000);
        });
        assertThat(spec("b", "small")).isEqualTo("small");
        assertThat(client("a").get(WIDGET, "", "missing")).isEmpty();
        assertThat(server.gets).isEmpty();
        assertThat(spec("a", "w1")).isEqualTo(TEXT);
        assertThat(client("a").list(WIDGET, Map.of("n", "7")))
                .singleElement()
                .matches(widget -> widget.spec().asString().equals(TEXT));
        assertThat(server.gets).containsExactly("w1", "w7");
        assertThat(client("a").list(WIDGET, Map.of()))
                .hasSize(40)
                .allMatch(widget -> widget.spec().asString().equals(TEXT));
    }

    @Test
    void anObjectHeldByIdentityIsLoadedWhileItExistsAndItsDeletionIsReportedWhole() {
        start(TINY_BUDGET);
        Stored identity = topology.store(WIDGETS, "a").get(new Key("a", "", "w1"));
        assertThat(topology.load(WIDGETS, identity).decode(WIDGET).spec().asString())
                .isEqualTo(TEXT);

        server.delete("widgets", "a", "w1");

        assertThat(topology.load(WIDGETS, identity)).isNull();
        assertThat(awaitChange(Change.Type.DELETED, "w1").decode(WIDGET).spec().asString())
                .isEqualTo(TEXT);
    }

    @Test
    void aSmallerBudgetAppliesAtOnce() {
        start(Map.of());
        assertThat(topology.cacheUsage().get("a").byIdentity()).isZero();

        configure(TINY_BUDGET);

        await().until(() -> topology.cacheUsage().get("a").byIdentity() == 40);
    }

    @Test
    void anUnservedWorkspaceIsReadFromTheServerAndCaughtUpWhenItComesToBeServed() {
        connect(Map.of("workspaces", "root:b"));
        awaitOnlyB();
        server.put("widgets", "a", "later", "{'spec': 'later'}");

        awaitChange(Change.Type.CREATED, "later");
        assertThat(topology.cacheUsage()).containsOnlyKeys("b");
        assertThat(spec("a", "later")).isEqualTo("later");
        assertThat(client("a").list(WIDGET, Map.of())).hasSize(41);
        assertThat(topology.cacheUsage()).containsOnlyKeys("b");

        configure(Map.of("workspaces", "root:a"));

        awaitChange(Change.Type.LISTED, "later");
        await().untilAsserted(() -> assertThat(topology.cacheUsage()).containsOnlyKeys("a"));
        assertThat(topology.store(WIDGETS, "a").list("a")).hasSize(41);
        assertThat(spec("b", "small")).isEqualTo("small");
        assertThat(heard).noneMatch(change -> change.type() == Change.Type.DELETED);
    }

    @Test
    void aShardedHostCachesItsShareAndTakesAWorkspaceOverWithOneList() {
        topology.setShare("root:b"::equals);
        connect(SHARDED);
        awaitOnlyB();
        assertThat(isComplete("a")).isFalse();
        assertThat(spec("a", "w1")).isEqualTo(TEXT);

        server.stall(url -> url.contains("widgets"));
        server.put("widgets", "a", "late", "{'spec': 'late'}");
        server.lists.clear();
        topology.takeOver(List.of(WIDGETS), "root:a"::equals);
        topology.setShare(path -> true);

        await().until(() -> !topology.store(WIDGETS, "a").excludes("a"));
        assertThat(isComplete("a")).isFalse();
        assertThat(spec("a", "late")).isEqualTo("late");

        server.stall(url -> url.contains("widgets") && url.contains("watch=true"));

        await().until(() -> isComplete("a"));
        assertThat(client("a").list(WIDGET, Map.of())).hasSize(41);
        assertThat(topology.store(WIDGETS, "a").isStale()).isFalse();
        assertThat(server.lists).singleElement().asString().contains("/clusters/a/");
        assertThat(server.gets).containsExactly("w1", "late");

        topology.setShare("root:a"::equals);

        await().untilAsserted(() -> assertThat(topology.cacheUsage()).containsOnlyKeys("a"));
        assertThat(heard).noneMatch(change -> change.type() == Change.Type.DELETED);
    }

    @Test
    void aKindThatIsNeededEverywhereIsCachedOutsideTheShareAndListedAgainInATakeOver() {
        topology.setShare("root:b"::equals);
        Registration everywhere = topology.holdEverywhere(WIDGETS);
        start(SHARDED);

        server.stall(url -> url.contains("widgets") && url.contains("watch=true"));
        server.delete("widgets", "a", "w1");
        topology.takeOver(List.of(WIDGETS), "root:a"::equals);

        assertThat(awaitChange(Change.Type.DELETED, "w1").decode(WIDGET).spec().asString())
                .isEqualTo(TEXT);
        everywhere.close();
        awaitOnlyB();
    }

    @Test
    void aShardedHostListsAWorkspaceThatItHearsOfAfterTheTakeOver() {
        topology.setShare(path -> true);
        start(SHARDED);
        server.stall(url -> url.contains("widgets") && url.contains("watch=true"));

        server.put("widgets", "c", "theirs", "{'spec': 'theirs'}");
        server.put("apibindings", "c", "shop", "{'status': {'phase': 'Bound'}}");

        await().until(() -> isComplete("c"));
        assertThat(spec("c", "theirs")).isEqualTo("theirs");
        assertThat(server.gets).isEmpty();
    }

    @Test
    void aShardedHostCachesAllOfAStageAndNeverListsOneOfItsWorkspaces() {
        Source waiting = Source.of(new Stage(Stage.Phase.INITIALIZING, "team").kind());
        server.put(
                "workspacetypes",
                "provider",
                "team",
                "{'status': {'virtualWorkspaces': [{'url': 'https://one/initializingworkspaces/team'}]}}");
        topology.hold(waiting, null);
        connect(SHARDED);

        for (String cluster : List.of("first", "second")) {
            server.put("logicalclusters", cluster, "cluster", "{}");
            await().until(() -> {
                Workspace workspace = topology.directory().inCluster(cluster);
                return workspace != null
                        && topology.pending(List.of(waiting), workspace) == null
                        && !topology.store(waiting, cluster).list(cluster).isEmpty();
            });
        }

        assertThat(server.lists)
                .filteredOn(url -> url.contains("logicalclusters"))
                .allMatch(url -> url.contains("/*/"));
    }

    @Test
    void aWorkspaceWithTooManyObjectsIsHeldAloneAndComesBackWhenItHasFewer() {
        topology = new Topology(server, null, () -> config, new Evictions.Policy(50 * 200, Duration.ofMillis(200)));
        start(Map.of());

        for (int i = 0; i < 40; i++) {
            server.put("widgets", "a", "more" + i, "{}");
        }
        server.put("widgets", "b", "after", "{'spec': 'after'}");

        awaitChange(Change.Type.CREATED, "after");
        assertThat(isComplete("a")).isFalse();
        await().untilAsserted(() -> assertThat(topology.health().endpointProblems())
                .singleElement()
                .asString()
                .contains("root:a has too many objects"));
        await().until(() -> server.lists.stream()
                        .filter(url -> url.contains("/clusters/a/"))
                        .count()
                > 1);
        assertThat(isComplete("a")).isFalse();
        assertThat(isComplete("b")).isTrue();
        assertThat(spec("b", "after")).isEqualTo("after");
        assertThat(heard).noneMatch(change -> change.type() == Change.Type.DELETED);
        assertThat(heard).noneMatch(change -> change.object().key().name().equals("more39"));

        for (int i = 0; i < 40; i++) {
            server.delete("widgets", "a", "w" + i);
        }

        await().until(() ->
                isComplete("a") && topology.store(WIDGETS, "a").list("a").size() == 40);
        awaitChange(Change.Type.LISTED, "more39");
        assertThat(topology.health().endpointProblems()).isEmpty();
    }

    @Test
    void aFirstListThatIsTooLongForOneWorkspaceStillServesTheOther() {
        topology = new Topology(server, null, () -> config, new Evictions.Policy(20 * 200, Duration.ofDays(1)));
        connect(Map.of());

        await().until(() -> isComplete("b"));

        assertThat(isComplete("a")).isFalse();
        assertThat(topology.cacheUsage()).containsOnlyKeys("b");
    }

    @Test
    void aWatchThatDiesShowsAndStartsAgain() {
        start(Map.of());

        server.crash(url -> url.contains("widgets"));
        topology.takeOver(List.of(WIDGETS), path -> true);

        await().untilAsserted(() ->
                assertThat(topology.health().watches()).map(WatchInfo::state).contains("retrying"));
        server.put("widgets", "b", "meanwhile", "{}");
        server.crash(url -> false);
        awaitChange(Change.Type.CREATED, "meanwhile");
        await().untilAsserted(() ->
                assertThat(topology.health().watches()).map(WatchInfo::state).containsOnly("watching"));
    }

    @Test
    void aListenerThatThrowsHarmsNoOther() {
        topology.hold(WIDGETS, change -> {
            if (change.object().key().name().equals("first")) {
                throw new AssertionError("on purpose");
            }
        });
        start(Map.of());

        server.put("widgets", "b", "first", "{}");

        awaitChange(Change.Type.CREATED, "first");
    }

    private void start(Map<String, String> settings) {
        connect(settings);
        await().until(() -> isComplete("a") && isComplete("b"));
    }

    private void awaitOnlyB() {
        await().untilAsserted(() -> {
            assertThat(isComplete("b")).isTrue();
            assertThat(topology.directory().inCluster("a")).isNotNull();
            assertThat(topology.cacheUsage()).containsOnlyKeys("b");
        });
    }

    private void connect(Map<String, String> settings) {
        configure(settings);
        topology.hold(WIDGETS, heard::add);
        thread = new Thread(() -> {
            try {
                topology.run(new ServerInfo("https://kcp", false, "provider", "default"));
            } catch (InterruptedException e) {
                // The test has ended.
            }
        });
        thread.start();
    }

    private boolean isComplete(String cluster) {
        Workspace workspace = topology.directory().inCluster(cluster);
        return workspace != null && topology.pending(List.of(WIDGETS), workspace) == null;
    }

    private void configure(Map<String, String> settings) {
        config = RuntimeConfig.from(settings::get);
        topology.reconsider();
    }

    private Client client(String cluster) {
        Session session = new Session("test", "shop", Set.of(WIDGETS), Rights.ALL, () -> "");
        return new Clients(server, topology, name -> null, () -> config, Clock.systemUTC())
                .open(session, cluster, "root:" + cluster);
    }

    private String spec(String cluster, String name) {
        return client(cluster).get(WIDGET, "", name).orElseThrow().spec().asString();
    }

    private Stored awaitChange(Change.Type type, String name) {
        return await().until(
                        () -> heard.stream()
                                .filter(change -> change.type() == type)
                                .map(Change::object)
                                .filter(object -> object.key().name().equals(name))
                                .toList(),
                        objects -> !objects.isEmpty())
                .get(0);
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(20)).pollInterval(Duration.ofMillis(5));
    }
}
