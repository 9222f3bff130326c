package dev.hotloop.suite.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.fabric8.Fabric8;
import dev.hotloop.suite.authors.shelves.Shelf;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.StatusDetails;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** fabric8's client, through an export and directly. */
@Tag("full")
class Fabric8Test {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("shelves").asAdmin();

    private static Workspace workspace;
    private static FaultProxy proxy;
    private static Host host;
    private static Client client;
    private static KubernetesClient fabric8;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "shelves", Shelf.class));
        workspace = hotloop.workspace();
        workspace.create(Shelf.of("shelf", "book"));
        proxy = hotloop.proxy();
        host = hotloop.startHost(proxy);
        CompletableFuture<Client> opened = new CompletableFuture<>();
        run("fabric8", opened);
        client = opened.get(1, TimeUnit.MINUTES);
        fabric8 = Fabric8.of(client);
    }

    @Test
    void itWritesInEveryWayAndKeepsPreconditions() {
        ConfigMap made = fabric8.resource(map("written", Map.of("a", "1"))).create();
        var written = fabric8.configMaps().withName("written");
        written.edit(map -> map.edit().addToData("b", "2").build());
        written.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"data\": {\"a\": null, \"c\": \"3\"}}");
        written.patch("{\"data\": {\"d\": \"4\"}}");
        fabric8.resource(written.get().edit().addToData("e", "5").build()).update();
        fabric8.resource(map("written", Map.of("dropped", "x"))).serverSideApply();
        fabric8.resource(map("written", Map.of("f", "6"))).serverSideApply();

        assertCode(409, () -> fabric8.resource(map("written", Map.of())).create());
        assertCode(409, () -> fabric8.resource(made).update());
        assertCode(409, () -> fabric8.resource(map("written", Map.of("b", "0"))).serverSideApply());
        assertCode(422, () -> written.patch(PatchContext.of(PatchType.JSON), """
                [{"op": "test", "path": "/data/b", "value": "0"}, {"op": "remove", "path": "/data/b"}]"""));
        assertThat(stored("written").getData()).isEqualTo(Map.of("b", "2", "c", "3", "d", "4", "e", "5", "f", "6"));
        assertThat(fabric8.configMaps().withName("absent").get()).isNull();
    }

    @Test
    void itListsAndDeletesBySelectorWithOptions() {
        for (String name : List.of("x", "y", "z")) {
            fabric8.resource(map("listed-" + name, Map.of())
                            .edit()
                            .editMetadata()
                            .addToLabels("letter", name)
                            .endMetadata()
                            .build())
                    .create();
        }
        var chosen = fabric8.configMaps().withLabelIn("letter", "x", "y");
        assertThat(chosen.list().getItems())
                .extracting(map -> map.getMetadata().getName())
                .containsExactly("listed-x", "listed-y");
        List<String> deletes = new CopyOnWriteArrayList<>();
        try (Registration observing = proxy.observe(call -> {
            if (call.method().equals("DELETE")) {
                deletes.add(call.body());
            }
        })) {
            assertThat(chosen.withPropagationPolicy(DeletionPropagation.ORPHAN).delete())
                    .extracting(StatusDetails::getName)
                    .containsExactly("listed-x", "listed-y");
        }

        assertThat(deletes).hasSize(2).allSatisfy(body -> assertThat(body).contains("Orphan", "\"uid\""));
        assertThat(stored("listed-z").getMetadata().getDeletionTimestamp()).isNull();
        assertThat(fabric8.configMaps().withName("absent").delete()).isEmpty();
    }

    @Test
    void itReachesSubresourcesAndKindsWithoutAClass() {
        KubernetesClient direct = Fabric8.of(host.manager().client(workspace.path()));
        direct.resource(new ServiceAccountBuilder()
                        .withNewMetadata()
                        .withName("robot")
                        .endMetadata()
                        .build())
                .create();

        assertThat(direct.serviceAccounts()
                        .withName("robot")
                        .tokenRequest()
                        .getStatus()
                        .getToken())
                .isNotEmpty();
        for (KubernetesClient each : List.of(direct, fabric8)) {
            assertThat(each.genericKubernetesResources("authors.test.hotloop.dev/v1alpha1", "Shelf")
                            .withName("shelf")
                            .get()
                            .<Object>get("spec", "items"))
                    .isEqualTo(List.of("book"));
        }
    }

    @Test
    void itAsksForAReview() {
        KubernetesClient direct = Fabric8.of(host.manager().client(workspace.path()));
        assumeTrue(direct.getApiResources("authorization.k8s.io/v1") != null, "only real kcp serves reviews");

        assertThat(direct.authorization()
                        .v1()
                        .selfSubjectAccessReview()
                        .create(new SelfSubjectAccessReviewBuilder()
                                .withNewSpec()
                                .withNewResourceAttributes()
                                .withVerb("get")
                                .withResource("secrets")
                                .endResourceAttributes()
                                .endSpec()
                                .build())
                        .getStatus()
                        .getAllowed())
                .isTrue();
    }

    @Test
    void aDryRunStoresNothing() {
        fabric8.resource(map("dry", Map.of("a", "1"))).create();
        KubernetesClient dry = Fabric8.of(client.dryRun());

        dry.resource(map("dry-new", Map.of())).create();
        dry.configMaps().withName("dry").patch("{\"data\": {\"a\": \"2\"}}");
        dry.configMaps().withName("dry").delete();
        fabric8.configMaps().withName("dry").dryRun().delete();

        assertThat(stored("dry").getData()).isEqualTo(Map.of("a", "1"));
        assertThat(stored("dry-new")).isNull();
    }

    @Test
    void aWriteOfUnknownOutcomeIsNotRepeatedAndCountsAsAnOutage() {
        proxy.once(call -> call.isWrite() && call.body().contains("unanswered"), new Fault.DropReply());

        // A repeat would be refused, since the object exists.
        assertThatThrownBy(() -> fabric8.resource(map("unanswered", Map.of())).create())
                .hasStackTraceContaining(ApiException.Unavailable.class.getName());
        workspace.await(map("unanswered", Map.of()), exists -> {});
    }

    @Test
    void itEndsWithItsVersion() throws Exception {
        CompletableFuture<Client> opened = new CompletableFuture<>();
        Registration registration = run("brief", opened);
        KubernetesClient old = Fabric8.of(opened.get(1, TimeUnit.MINUTES));
        registration.close();

        assertThatThrownBy(() -> old.resource(map("late", Map.of())).create())
                .hasRootCauseInstanceOf(ApiException.Fenced.class);
        assertThatThrownBy(() -> old.configMaps().list()).hasRootCauseInstanceOf(ApiException.Fenced.class);
        assertThat(stored("late")).isNull();
    }

    @Test
    void whatLeavesTheWorkspaceOrWouldOutliveASwapIsRefused() {
        for (String url : List.of(
                "/clusters/root/api/v1/configmaps",
                "/api/v1/../../../root/api/v1/configmaps",
                "/api/v1/namespaces/default/configmaps/%2e%2e/%2e%2e",
                "/api/v1/namespaces/default/services/a/proxy",
                proxy.url() + "/api/v1/configmaps")) {
            assertUnsupported("reaches only the objects of " + workspace.path(), () -> fabric8.raw(url));
        }
        var maps = fabric8.configMaps();
        fabric8.resource(map("refused", Map.of())).create();
        assertUnsupported("Watch the kind", maps::inform);
        assertUnsupported(
                "Watch the kind",
                () -> maps.withName("absent").waitUntilCondition(map -> map != null, 1, TimeUnit.MINUTES));
        assertUnsupported(
                "Watch the kind",
                () -> maps.watch(new Watcher<>() {
                    @Override
                    public void eventReceived(Action action, ConfigMap map) {}

                    @Override
                    public void onClose(WatcherException cause) {}
                }));
        assertUnsupported("strategic", () -> maps.withName("refused").patch("{\"metadata\": {\"finalizers\": []}}"));
        assertUnsupported("leader election", fabric8::leaderElector);
    }

    private static Registration run(String name, CompletableFuture<Client> opened) {
        return host.run(Controller.of(Definition.of(name, Shelf.class), (request, shelf, given) -> {
            given.list(ConfigMap.class);
            opened.complete(given);
            return Result.done();
        }));
    }

    private static void assertCode(int code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        KubernetesClientException.class,
                        failure -> assertThat(failure.getCode()).isEqualTo(code));
    }

    private static void assertUnsupported(String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasStackTraceContaining("UnsupportedOperationException")
                .hasStackTraceContaining(words);
    }

    private static ConfigMap stored(String name) {
        return workspace.get(ConfigMap.class, "default", name).orElse(null);
    }

    private static ConfigMap map(String name, Map<String, String> data) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .endMetadata()
                .withData(data)
                .build();
    }
}
