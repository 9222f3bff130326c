package dev.hotloop.runtime.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.WatchInfo;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.spi.Stage;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The workspaces a and b bind the export shop, which serves widgets and claims secrets. */
class TopologyTest {
    private static final Source WIDGETS = new Source("shop", new ApiResource("shop.dev", "v1", "Widget", "widgets"));
    private static final Source SECRETS = new Source("shop", new ApiResource("", "v1", "Secret", "secrets"));
    private static final String URL = "https://one/services/apiexport/provider/shop";

    private final FakeServer server = new FakeServer();
    private final RuntimeConfig settings = RuntimeConfig.from(key -> null);
    private final Topology topology = new Topology(server, null, () -> settings);
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private Thread thread;

    @AfterEach
    void stop() {
        thread.interrupt();
        topology.close();
    }

    @Test
    void aWorkspaceThatBindsAgainIsHeldUntilItAloneHasBeenListed() {
        startOnKcp();
        server.delete("apibindings", "a", "shop");
        awaitHeard("UNBOUND a widget", "UNBOUND a secret");
        server.lists.clear();
        server.stall(url -> url.contains("/clusters/a/"));

        bind("a", "first", "Accepted", true);
        await().until(() -> workspace("a") != null);
        server.put("secrets", "b", "later", "{}");

        awaitHeard("CREATED b later");
        assertThat(held("a")).isTrue();
        assertThat(held("b")).isFalse();
        server.stall(url -> false);
        await().until(() -> !held("a"));
        assertThat(store(SECRETS).get(new Key("a", "", "secret"))).isNotNull();
        assertThat(server.lists).hasSize(2).allMatch(url -> url.contains("/clusters/a/"));
    }

    @Test
    void aClaimCountsOnlyOnceItIsAppliedAndItsObjectsAreCached() {
        startOnKcp();
        server.stall(url -> url.contains("secrets?watch"));

        bind("c", "first", "Accepted", false);
        await().until(() -> workspace("c") != null);
        assertThat(held("c")).isTrue();
        server.put("secrets", "c", "labelled", "{}");
        bind("c", "first", "Accepted", true);

        await().until(() -> !held("c"));
        assertThat(store(SECRETS).get(new Key("c", "", "labelled"))).isNotNull();
    }

    @Test
    void aWorkspaceThatMayNotBeListedAloneIsCaughtUpWithAllOthers() {
        startOnKcp();
        server.refuse(url -> url.contains("/clusters/c/"), 403);

        bind("c", "first", "Accepted", true);

        await().until(() -> workspace("c") != null && !held("c"));
        assertThat(lists("secrets")).isEqualTo(2);
    }

    @Test
    void aKindThatStopsAnsweringAsKcpRestartsIsNotTakenForOneThatWasNeverInstalled() {
        startOnKcp();

        server.refuse(url -> url.contains("/widgets"), 404);
        server.restore(server.backUp());

        await().untilAsserted(() -> assertThat(topology.health().waitsFor(List.of(WIDGETS)))
                .contains("stopped answering for widgets.shop.dev", "kcp restarts")
                .doesNotContain("hotloop install"));
        server.refuse(url -> false, 0);
        await().until(() -> topology.health().waitsFor(List.of(WIDGETS)).isEmpty());
    }

    @Test
    void aKindThatWasNeverServedIsToBeInstalled() {
        server.refuse(url -> url.contains("/gadgets"), 404);
        startOnKcp();
        Source gadgets = new Source("shop", new ApiResource("shop.dev", "v1", "Gadget", "gadgets"));

        topology.hold(gadgets, this::hear);

        await().untilAsserted(() -> assertThat(topology.health().waitsFor(List.of(gadgets)))
                .contains("is not served", "hotloop install", "some workspace binds"));
    }

    @Test
    void aRejectedClaimFailsReadsAndHoldsNothing() {
        startOnKcp();

        bind("a", "first", "Rejected", false);

        await().untilAsserted(() -> assertThatThrownBy(() -> awaitVisible(SECRETS, "a"))
                .isInstanceOf(ApiException.Forbidden.class)
                .hasMessageContainingAll("root:a", "claim", "secrets"));
        assertThat(held("a")).isFalse();
        awaitVisible(WIDGETS, "a");
    }

    @Test
    void aDeletedSliceHoldsItsWorkspacesAndReportsOnlyRealDeletions() {
        startOnKcp();

        server.delete("apiexportendpointslices", "provider", "shop");
        await().until(() -> held("a") && held("b"));
        server.delete("widgets", "b", "widget");

        assertThatThrownBy(() -> awaitVisible(WIDGETS, "a")).isInstanceOf(ApiException.Unavailable.class);
        slice(URL);
        await().until(() -> !held("a") && !held("b"));
        awaitHeard("DELETED b widget");
    }

    @Test
    void theLastUnbindingIsReportedAlthoughTheUrlIsWithdrawnFirst() {
        startOnKcp();
        server.put("apiexportendpointslices", "provider", "shop", "{}");
        await().until(() -> held("a"));

        server.delete("apibindings", "a", "shop");
        server.delete("apibindings", "b", "shop");

        awaitHeard("UNBOUND a widget", "UNBOUND a secret", "UNBOUND b widget");
        await().until(() -> topology.health().watches().isEmpty());
    }

    @Test
    void aShardWithANewUrlReportsWhatWasDeletedWhileTheOldOneWasDead() {
        startOnKcp();
        server.stall(url -> url.startsWith(URL));
        server.delete("widgets", "a", "widget");

        slice(URL.replace("one", "two"));

        await().until(() ->
                topology.health().watches().size() == 3 && heard.contains("DELETED a widget") && !held("b"));
        assertThat(heard).filteredOn(event -> !event.startsWith("LISTED")).containsExactly("DELETED a widget");
        assertThat(workspace("b").endpoints().get("shop").url()).contains("two");
    }

    @Test
    void aKindIsListedAgainWhenItsLastBindingHasMovedToANewSchema() {
        startOnKcp();
        long changes = topology.schemaChanges();

        bind("a", "second", "Accepted", true);
        await().until(() -> lists("widgets") == 2);
        assertThat(topology.health().endpointProblems())
                .singleElement()
                .asString()
                .contains("different schemas");
        server.serveBy(object -> object.put("size", 3));
        bind("b", "second", "Accepted", true);

        awaitHeard("CHANGED a widget late", "CHANGED b widget late");
        assertThat(topology.health().endpointProblems()).isEmpty();
        assertThat(topology.schemaChanges()).isGreaterThan(changes);
        assertThat(lists("secrets")).isEqualTo(1);
    }

    @Test
    void onPlainKubernetesAKindIsListedAgainWhenItsCrdChanges() {
        server.put(
                "customresourcedefinitions",
                ServerInfo.PLAIN_WORKSPACE,
                "widgets.shop.dev",
                "{'metadata': {'generation': 1}}");
        server.put("widgets", ServerInfo.PLAIN_WORKSPACE, "widget", "{}");
        start(new ServerInfo("https://plain", true, ServerInfo.PLAIN_WORKSPACE, "default"));
        await().until(() -> lists("customresourcedefinitions") == 1);
        awaitHeard("LISTED default widget");
        server.serveBy(object -> object.put("size", 3));
        server.stall(url -> url.contains("widgets?limit"));

        server.put(
                "customresourcedefinitions",
                ServerInfo.PLAIN_WORKSPACE,
                "widgets.shop.dev",
                "{'metadata': {'generation': 2}}");

        await().untilAsserted(() ->
                assertThat(topology.health().watches()).map(WatchInfo::state).containsExactly("watching", "listing"));
        server.stall(url -> false);
        awaitHeard("CHANGED default widget late");
    }

    @Test
    void aServerWhoseVersionWentBackIsListedAgainAndOwnWritesSinceAreForgotten() {
        startOnKcp();
        int backup = server.backUp();
        server.put("widgets", "a", "lost", "{}");
        server.put("widgets", "a", "widget", "{'size': 2}");
        awaitHeard("CREATED a lost", "CHANGED a widget");
        String written = "{\"metadata\": {\"name\": \"written\", \"resourceVersion\": \"99\"}}";
        store(WIDGETS).confirm(Scanner.scan(written.getBytes(StandardCharsets.UTF_8), "a"));

        server.restore(backup);

        awaitHeard("DELETED a lost", "CHANGED a widget late");
        assertThat(store(WIDGETS).list("a")).map(object -> object.key().name()).containsExactly("widget");
    }

    @Test
    void aRestoredServerThatHasPassedTheOldVersionDuringItsOutageIsListedAgain() {
        startOnKcp();
        int backup = server.backUp();
        server.put("widgets", "a", "widget", "{'size': 2}");
        awaitHeard("CHANGED a widget");
        server.refuse(url -> url.contains("widgets"), 503);
        server.restore(backup);
        await().until(() -> server.refusals() >= 3);

        server.put("widgets", "a", "widget", "{'size': 3}");
        server.refuse(url -> false, 0);

        awaitHeard("CHANGED a widget late");
    }

    @Test
    void aWorkspaceIsInAStageWhileItsVirtualWorkspaceShowsIt() {
        Source initializing = Source.of(new Stage(Stage.Phase.INITIALIZING, "team").kind());
        String url = "https://one/services/initializingworkspaces/provider:team";
        startOnKcp();
        topology.hold(initializing, null);
        await().until(() ->
                topology.health().waitsFor(List.of(initializing)).contains("team in provider does not exist"));

        server.put(
                "workspacetypes", "provider", "team", """
                {'spec': {'initializer': true}, 'status': {'virtualWorkspaces': [{'url': '%s'}, {'url': '%s'}]}}
                """.formatted(url.replace("initializing", "terminating"), url));
        server.put("logicalclusters", "c", "cluster", "{}");
        await().until(() -> workspace("c") != null && topology.pending(List.of(initializing), workspace("c")) == null);

        assertThat(workspace("c").path()).isEqualTo("root:c");
        assertThat(workspace("c").endpoints().values()).map(Endpoint::url).containsExactly(url);
        server.delete("logicalclusters", "c", "cluster");
        await().until(() -> workspace("c") == null);
    }

    private void startOnKcp() {
        slice(URL);
        for (String cluster : List.of("a", "b")) {
            bind(cluster, "first", "Accepted", true);
            server.put("widgets", cluster, "widget", "{}");
        }
        server.put("secrets", "a", "secret", "{}");
        start(new ServerInfo("https://kcp", false, "provider", "default"));
        await().until(() -> workspace("a") != null && workspace("b") != null && !held("a") && !held("b"));
        awaitHeard("LISTED a widget", "LISTED b widget", "LISTED a secret");
    }

    private void start(ServerInfo serverInfo) {
        topology.hold(WIDGETS, this::hear);
        topology.hold(SECRETS, this::hear);
        thread = new Thread(() -> {
            try {
                topology.run(serverInfo);
            } catch (InterruptedException e) {
                // The test has ended.
            }
        });
        thread.start();
    }

    private void hear(Change change) {
        Key key = change.object().key();
        // The first list may arrive before the subscription.
        Change.Type type = change.type() == Change.Type.KNOWN ? Change.Type.LISTED : change.type();
        heard.add(type + " " + key.cluster() + " " + key.name() + (change.late() ? " late" : ""));
    }

    private void awaitHeard(String... events) {
        await().untilAsserted(() -> assertThat(heard).containsExactlyInAnyOrder(events));
        heard.clear();
    }

    private void slice(String url) {
        server.put(
                "apiexportendpointslices", "provider", "shop", "{'status': {'endpoints': [{'url': '" + url + "'}]}}");
    }

    private void bind(String cluster, String schema, String claim, boolean applied) {
        server.put(
                "apibindings", cluster, "shop", """
                {'spec': {'permissionClaims': [{'resource': 'secrets', 'state': '%s', 'selector': {'matchAll': true}}]},
                 'status': {'phase': 'Bound', 'appliedPermissionClaims': [%s],
                            'boundResources': [{'group': 'shop.dev', 'resource': 'widgets', 'schema': {'UID': '%s'}}]}}
                """.formatted(claim, applied ? "{'resource': 'secrets'}" : "", schema));
    }

    private Workspace workspace(String cluster) {
        return topology.directory().inCluster(cluster);
    }

    private Store store(Source source) {
        return topology.store(source, "b");
    }

    private boolean held(String cluster) {
        return topology.pending(List.of(WIDGETS, SECRETS), workspace(cluster)) != null;
    }

    private void awaitVisible(Source source, String cluster) {
        Map<String, Endpoint> endpoints = workspace(cluster).endpoints();
        topology.awaitVisible(endpoints.get("shop"), source, workspace(cluster), true);
    }

    private long lists(String plural) {
        return server.lists.stream().filter(url -> url.contains(plural + "?")).count();
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(20)).pollInterval(Duration.ofMillis(5));
    }
}
