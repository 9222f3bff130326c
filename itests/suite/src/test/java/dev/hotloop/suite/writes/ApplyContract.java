package dev.hotloop.suite.writes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Owner;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.writes.gizmos.Gizmo;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What writes store, on either write route. The tests share a workspace, and each has objects of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApplyContract {
    private static final String GIZMOS = "/apis/writes.test.hotloop.dev/v1alpha1/namespaces/default/gizmos";

    private Workspace workspace;
    private Client client;
    private ControlPlane server;

    abstract Hotloop hotloop();

    /** So that the two routes try different sequences. */
    abstract long firstSeed();

    @BeforeAll
    void open(@TempDir Path folder) throws Exception {
        hotloop().install(GadgetJars.build(folder, "gizmos", Gizmo.class));
        workspace = hotloop().workspace();
        server = ControlPlane.connect(hotloop().adminKubeconfig(), null);
        client = hotloop().host().manager().client(workspace.path()).as("mine");
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            client.dryRun().apply(gizmo("probe", "{}"));
            client.dryRun().apply(object(Documents.CONFIG_MAP, "probe", "{}"));
        });
    }

    @AfterAll
    void close() {
        server.close();
    }

    @TestFactory
    Stream<DynamicTest> randomWritesEndAsWithRealApply() {
        List<Kind<Untyped>> builtIn = List.of(Documents.CONFIG_MAP, Documents.ACCOUNT);
        return Comparison.seeds(16).map(seed -> seed + firstSeed()).mapToObj(seed -> {
            Kind<Untyped> kind = seed % 8 < 2 ? builtIn.get((int) (seed % 8)) : Documents.GIZMO;
            return DynamicTest.dynamicTest(
                    kind.name() + " " + seed,
                    new Comparison(hotloop().host(), client, server, workspace.path(), kind, seed)::run);
        });
    }

    @Test
    void aPortKeepsItsTwinOfAnotherProtocolAndStepsTakeTheDesiredOrder() {
        String ports = "ports: [{port: 443, name: https}, {port: 443, protocol: UDP, name: quic}]";
        client.apply(gizmo("lists", "{" + ports + ", steps: [{name: migrate}]}"));

        JsonNode spec = client.apply(gizmo("lists", "{" + ports + ", steps: [{name: backup}, {name: migrate}]}"))
                .spec();

        assertThat(spec.path("ports").findValuesAsString("protocol")).containsExactly("TCP", "UDP");
        assertThat(spec.path("steps").findValuesAsString("name")).containsExactly("backup", "migrate");
    }

    @Test
    void applyLeavesWhatEditSet() {
        Untyped made = workspace.create(gizmo("edited", "{}"));
        client.edit(made, now -> now.with("spec", ((ObjectNode) now.spec().deepCopy()).put("size", 7)));
        client.editStatus(made, now -> now.with("status", yaml("{size: 7}")));

        client.apply(gizmo("edited", "{notes: {a: b}}"));
        Untyped after = client.applyStatus(made, yaml("{notes: {a: b}}"));

        assertThat(after.spec().path("size").asInt(0)).isEqualTo(7);
        assertThat(after.status().path("size").asInt(0)).isEqualTo(7);
        assertThat(client.apply(gizmo("edited", "{size: 8}"))
                        .spec()
                        .path("size")
                        .asInt(0))
                .as("its own edit is no conflict")
                .isEqualTo(8);
    }

    @Test
    void anEditorWritesUnderItsOwnNameAndCannotApply() {
        Untyped made = workspace.create(gizmo("editor", "{}"));
        Client editor = client.editor("tidy");

        editor.editStatus(made, now -> now.with("status", yaml("{size: 7}")));

        assertThat(client.fieldOwners(made)).extracting(FieldOwner::manager).contains("tidy");
        assertThatThrownBy(() -> editor.apply(made)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aStatusOfOneManagerTakesOneRequestForEachChange() {
        Untyped made = client.create(gizmo("alone", "{}"));
        long before = hotloop().host().writes();

        client.applyStatus(made, yaml("{size: 1, steps: [{name: a}]}"));
        client.applyStatus(made, yaml("{size: 2, steps: [{name: b}, {name: a}]}"));
        Untyped after = client.applyStatus(made, yaml("{notes: {a: b}}"));

        assertThat(hotloop().host().writes()).isEqualTo(before + 3);
        assertThat(after.status()).isEqualTo(yaml("{mode: fast, notes: {a: b}}"));
    }

    /** The first release sent a POST or a PUT, so all its fields and the server's defaults are in Update entries. */
    @Test
    void whatTheFirstReleaseWroteIsNotRewrittenAndStillGoesWhenDropped() {
        Untyped owner = client.create(gizmo("old-owner", "{}"));
        String spec = "{size: 1, notes: {a: b}, steps: [{name: a}, {name: b}], ports: [{port: 80}]}";
        Untyped desired = gizmo("old", spec);
        Untyped owned = desired.with("metadata", desired.metadata().withOwner(Owner.controlling(owner)));
        ObjectNode old = (ObjectNode) workspace.request("POST", GIZMOS + "?fieldManager=mine", owned.json());
        workspace.request("PUT", GIZMOS + "/old/status?fieldManager=mine", old.set("status", yaml(spec)));
        long before = hotloop().host().writes();

        client.applyChild(owner, desired);
        client.applyStatus(desired, yaml(spec));
        assertThat(hotloop().host().writes()).isEqualTo(before);

        client.applyChild(owner, gizmo("old", "{steps: [{name: b}]}"));
        Untyped after = client.applyStatus(desired, yaml("{steps: [{name: b}]}"));
        JsonNode left = yaml("{mode: fast, steps: [{name: b, tries: 3}]}");
        assertThat(List.of(after.spec(), after.status())).containsOnly(left);
        assertThat(after.metadata().controller().orElseThrow().blockOwnerDeletion())
                .isTrue();
    }

    @Test
    void aSecretsStringDataIsComparedAndRemovedLikeItsData() {
        client.apply(object(Documents.SECRET, "plain", "{stringData: {a: é, b: two}}"));
        long before = hotloop().host().writes();

        client.apply(object(Documents.SECRET, "plain", "{stringData: {a: é, b: two}}"));
        Untyped after = client.apply(object(Documents.SECRET, "plain", "{stringData: {a: é}}"));

        assertThat(after.json().path("data")).isEqualTo(yaml("{a: w6k=}"));
        assertThat(hotloop().host().writes()).isEqualTo(before + 1);
    }

    @Test
    void aBindingsSubjectsCanBeChanged() {
        Kind<Untyped> kind = Documents.builtIn("rbac.authorization.k8s.io", "RoleBinding", "rolebindings", "gizmos");
        workspace.applyYaml(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: default}}");
        String binding = "{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}, subjects: [%s]}";
        String subject = "{kind: ServiceAccount, name: a, namespace: %s}";
        client.apply(object(kind, "binding", binding.formatted(subject.formatted("one"))));

        String two = subject.formatted("two") + ", " + subject.formatted("three");
        Untyped after = client.apply(object(kind, "binding", binding.formatted(two)));

        assertThat(after.json().path("subjects").findValuesAsString("namespace"))
                .containsExactly("two", "three");
    }

    @Test
    void theServerCompletesAGeneratedName() {
        Gizmo made = client.create(new Gizmo(Meta.generated("note-").withNamespace("default"), null, null));

        assertThat(made.name()).matches("note-[a-z0-9]{5}");
        assertThat(workspace.get(Gizmo.class, made.name())).contains(made);
    }

    @Test
    void anOwnerWithANamespaceHasChildrenOnlyThere() {
        Untyped owner = client.create(gizmo("local", "{}"));
        Untyped elsewhere = Untyped.of(Documents.CONFIG_MAP, Meta.named("far").withNamespace("other"));
        Kind<Untyped> clusterRole =
                new Kind<>("rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles", false, "", Untyped.class);

        for (Untyped child : List.of(elsewhere, Untyped.of(clusterRole, Meta.named("far")))) {
            assertThatThrownBy(() -> client.applyChild(owner, child))
                    .isInstanceOf(ApiException.Invalid.class)
                    .hasMessageContaining("default/local cannot own");
        }
    }

    @Test
    void anOwnerHasNoChildrenInAnotherWorkspace() {
        Untyped owner = hotloop().workspace().create(gizmo("abroad", "{}"));

        assertThatThrownBy(() -> client.applyChild(owner, gizmo("stranded", "{}")))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("only in its own workspace");
    }

    /** This is how a controller's finalizer is added. */
    @Test
    void anEditOfMetadataLeavesOthersOwnerReferencesAlone() {
        Untyped owner = workspace.create(gizmo("flagged-owner", "{}"));
        ObjectNode reference = (ObjectNode) Json.tree(Owner.of(owner));
        reference.put("controller", false).put("blockOwnerDeletion", false);
        Untyped child = gizmo("flagged", "{}");
        child.json().withArray("/metadata/ownerReferences").add(reference);
        workspace.request("POST", GIZMOS, child.json());

        Untyped after =
                client.edit(child, now -> now.with("metadata", now.metadata().withLabel("seen", "yes")));

        assertThat(after.metadata().label("seen")).contains("yes");
        assertThat(after.json().at("/metadata/ownerReferences")).containsExactly(reference);
    }

    @Test
    void anEditThatRepeatsASecretsStringDataSendsNothing() {
        Untyped secret = client.create(object(Documents.SECRET, "repeated", "{data: {kept: YQ==}}"));
        long before = hotloop().host().writes();

        client.edit(secret, now -> now.with("stringData", Map.of("word", "b")));
        Untyped after = client.edit(secret, now -> now.with("stringData", Map.of("word", "b")));

        assertThat(after.json().path("data")).isEqualTo(yaml("{kept: YQ==, word: Yg==}"));
        assertThat(hotloop().host().writes()).isEqualTo(before + 1);
    }

    @Test
    void aForegroundDeletionWaitsForAChildAndTheChildIsNotMadeAgain() {
        Untyped owner = client.create(object(Documents.CONFIG_MAP, "leaving", "{}"));
        Untyped desired = object(Documents.CONFIG_MAP, "staying", "{}");
        Untyped child = client.applyChild(
                owner, desired.with("metadata", desired.metadata().withFinalizer("example.com/hold")));

        workspace.request(
                "DELETE", "/api/v1/namespaces/default/configmaps/leaving", yaml("{propagationPolicy: Foreground}"));
        workspace.await(child, now -> assertThat(now.metadata().deleting()).isTrue());
        Untyped deleting = workspace.get(Documents.CONFIG_MAP, "leaving").orElseThrow();
        assertThat(child.metadata().controller().orElseThrow().blockOwnerDeletion())
                .isTrue();

        client.applyChild(deleting, object(Documents.CONFIG_MAP, "unborn", "{}"));
        assertThat(workspace.get(Documents.CONFIG_MAP, "unborn")).isEmpty();

        client.applyChild(deleting, desired);
        workspace.awaitGone(owner);
    }

    record Strict(Meta metadata, Data data) {
        record Data(int count) {}
    }

    @Test
    void aListFailsRatherThanLeaveAnObjectOut() {
        Untyped odd = object(Documents.CONFIG_MAP, "odd", "{data: {count: many}}");
        workspace.create(odd.with("metadata", odd.metadata().withLabel("counted", "yes")));

        assertThatThrownBy(() -> client.list(Documents.CONFIG_MAP.as(Strict.class), Map.of("counted", "yes")))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContainingAll("default/odd", "data.count");
    }

    private static Untyped gizmo(String name, String spec) {
        return object(Documents.GIZMO, name, "{spec: " + spec + "}");
    }

    private static Untyped object(Kind<Untyped> kind, String name, String fields) {
        Untyped object = Untyped.of(kind, Meta.named(name).withNamespace("default"));
        object.json().setAll((ObjectNode) yaml(fields));
        return object;
    }

    private static JsonNode yaml(String text) {
        return Json.parse(YAMLMapper.shared().readTree(text).toString());
    }
}
