package dev.hotloop.suite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Condition;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.FieldOwner;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.TerminalException;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.fabric8.Fabric8;
import dev.hotloop.suite.testkit.crates.Crate;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What holds alike on a FakeHost and on a server. Tests may share a workspace, so each has names of its own. */
abstract class HostContract {
    abstract Workspace workspace();

    /** For the same workspace. */
    abstract Client client();

    abstract void run(Controller<?> controller);

    @Test
    void theGenerationCountsChangesOfTheSpecAndAWriteThatChangesNothingKeepsTheVersion() {
        Crate made = workspace().create(Crate.of("versions", 1));
        Crate labelled = workspace().patch(made, "{\"metadata\": {\"labels\": {\"a\": \"b\"}}}");
        Crate noted = workspace().applyStatus(made, Crate.noting("seen"));
        Crate resized = workspace().edit(made, now -> now.sized(2));

        assertThat(List.of(made, labelled, noted, resized))
                .extracting(crate -> crate.metadata().generation())
                .containsExactly(1L, 1L, 1L, 2L);
        assertThat(List.of(made, labelled, noted, resized))
                .extracting(crate -> crate.metadata().resourceVersion())
                .doesNotHaveDuplicates();
        assertThat(workspace().edit(made, now -> now)).isEqualTo(resized);
        assertThatThrownBy(() -> workspace()
                        .request("PUT", url("versions"), Kind.of(Crate.class).encode(made)))
                .isInstanceOf(ApiException.Conflict.class);
    }

    @Test
    void statusChangesOnlyThroughItsSubresourceWhichChangesNothingElse() {
        Crate made = workspace()
                .create(new Crate(Crate.of("parts", 1).metadata(), new Crate.Spec(1, null), Crate.noting("a")));
        String both = "{\"spec\": {\"size\": %d}, \"status\": {\"note\": \"%s\"}}";

        Crate byStatus = workspace().patchStatus(made, both.formatted(2, "b"));
        Crate byMain = workspace().patch(made, both.formatted(3, "c"));

        assertThat(made.status()).isNull();
        assertThat(List.of(byStatus, byMain))
                .extracting(
                        crate -> crate.spec().size(), crate -> crate.status().note())
                .containsExactly(tuple(1, "b"), tuple(3, "b"));
    }

    @Test
    void theSchemaDefaultsPrunesAndValidates() {
        Untyped odd = Untyped.of(Crate.of("schema", 1)).with("spec", Map.of("size", 1, "colour", "red"));

        assertThatThrownBy(() -> client().create(odd))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContaining("unknown field \"spec.colour\"");
        assertThat(workspace().create(odd).spec()).isEqualTo(Json.parse("{\"size\": 1, \"material\": \"wood\"}"));
        for (String spec : List.of("{\"size\": 10}", "{\"size\": \"big\"}", "{\"size\": null}")) {
            assertThatThrownBy(() -> workspace().patch(odd, "{\"spec\": " + spec + "}"))
                    .isInstanceOf(ApiException.Invalid.class)
                    .hasMessageContaining("spec.size");
        }
    }

    @Test
    void namesLabelsAndNamespacesAreChecked() {
        Crate crate = Crate.of("checked", 1);
        Meta meta = crate.metadata();

        assertThatThrownBy(() -> client().create(Crate.of("Not_A_Name", 1))).isInstanceOf(ApiException.Invalid.class);
        assertThatThrownBy(() -> client().create(crate.with(meta.withLabels(Map.of("path", "root:shop")))))
                .isInstanceOf(ApiException.Invalid.class);
        assertThatThrownBy(() -> client().create(crate.with(meta.withNamespace("nowhere"))))
                .isInstanceOf(ApiException.NotFound.class);
        client().dryRun().create(crate);
        client().create(crate);
        assertThatThrownBy(() -> client().create(crate)).isInstanceOf(ApiException.Exists.class);
        assertThat(client().create(crate.with(Meta.generated("checked-").withNamespace("default")))
                        .name())
                .matches("checked-\\w{5}");
    }

    @Test
    void managersOwnWhatTheyWroteAndConflictOverIt() {
        Crate made = client().as("first").apply(Crate.of("owned", 1));

        assertThatThrownBy(() -> client().as("second").apply(Crate.of("owned", 2)))
                .isInstanceOf(ApiException.Conflict.class)
                .hasMessageContaining("spec.size belongs to first");
        workspace().apply(Crate.of("owned", 3));
        client().as("third").applyStatus(made, Crate.noting("seen"));

        assertThat(client().fieldOwners(made))
                .extracting(
                        FieldOwner::manager,
                        FieldOwner::operation,
                        FieldOwner::subresource,
                        owner -> owner.fields().toString())
                .containsExactlyInAnyOrder(
                        tuple("first", "Update", "", "{\"f:spec\":{\".\":{},\"f:material\":{}}}"),
                        tuple("test", "Apply", "", "{\"f:spec\":{\"f:size\":{}}}"),
                        tuple("third", "Update", "status", "{\"f:status\":{\".\":{},\"f:note\":{}}}"));
    }

    @Test
    void aKindThatTheExportDoesNotClaimIsForbidden() {
        assertThatThrownBy(() -> client().get(Kind.of(ServiceAccount.class).in("crates"), "default", "any"))
                .isInstanceOf(ApiException.Forbidden.class)
                .hasMessageContaining("serviceaccounts");
    }

    @Test
    void yamlIsAppliedAndStringDataBecomesData() {
        workspace().applyYaml("{apiVersion: v1, kind: Secret, metadata: {name: yaml}, stringData: {a: b}}");

        assertThat(workspace().get(Secret.class, "yaml").orElseThrow().getData())
                .isEqualTo(Map.of("a", "Yg=="));
    }

    @Test
    void aFinalizerHoldsTheObjectUntilItsCleanUpIsDone() {
        Set<String> gone = ConcurrentHashMap.newKeySet();
        run(
                only("held")
                        .finalizer("test.hotloop.dev/unpack", (request, crate, client) -> {
                            client.applyStatus(crate, Crate.noting("unpacking"));
                            return crate.spec().size() == 0 ? Result.done() : Result.waiting("it is not empty");
                        })
                        .gone((request, last, client) -> gone.add(last.name())),
                (request, crate, client) -> Result.done());
        Crate made = workspace().create(Crate.of("held", 1));
        workspace().await(made, live -> assertThat(live.metadata().finalizers()).hasSize(1));

        workspace().delete(made);

        Crate held =
                workspace().await(made, live -> assertThat(live.status().note()).isEqualTo("unpacking"));
        assertThat(held.metadata().deleting()).isTrue();
        assertThat(held.metadata().generation()).isEqualTo(2);
        assertThatThrownBy(() ->
                        workspace().edit(made, now -> now.with(now.metadata().withFinalizer("a.b/late"))))
                .isInstanceOf(ApiException.Invalid.class);
        workspace().edit(made, now -> now.sized(0));
        workspace().awaitGone(made);
        workspace().awaitList(Crate.class, any -> assertThat(gone).contains("held"));
    }

    @Test
    void aChildGoesWithItsLastOwnerOnceItsOwnFinalizerHasGone() {
        // A server's garbage collector takes half a minute to notice a new kind, and knows these from the start.
        Untyped owner = workspace().create(map("collected-owner"));
        Untyped child = client().applyChild(owner, map("collected-child"));
        Untyped held = map("collected-grandchild");
        held = client().applyChild(child, held.with("metadata", held.metadata().withFinalizer("a.b/hold")));

        workspace().delete(owner);

        workspace().awaitGone(child);
        workspace().await(held, live -> assertThat(live.metadata().deleting()).isTrue());
        workspace().patch(held, "{\"metadata\": {\"finalizers\": null}}");
        workspace().awaitGone(held);
    }

    @Test
    void aSetOfChildrenFollowsTheSpecAndIsRepaired() {
        run(only("set").owns(ConfigMap.class), (request, crate, client) -> {
            client.applyChildren(
                    crate,
                    IntStream.range(0, crate.spec().size())
                            .mapToObj(at -> map("set-" + at).with("data", Map.of("at", "" + at)))
                            .toList());
            return Result.done();
        });
        Crate made = workspace().create(Crate.of("set", 3));
        awaitMaps("set-", "set-0", "set-1", "set-2");

        workspace().edit(made, now -> now.sized(1));
        awaitMaps("set-", "set-0");

        workspace().patch(map("set-0"), "{\"data\": {\"at\": \"changed\", \"theirs\": \"kept\"}}");
        workspace()
                .await(
                        ConfigMap.class,
                        "set-0",
                        map -> assertThat(map.getData()).isEqualTo(Map.of("at", "0", "theirs", "kept")));
    }

    @Test
    void anErrorBecomesAConditionAndRepeatedEventsAreMerged() {
        run(
                only("failing").onError((crate, error, client) -> {
                    client.event(crate).warning("Refused", "Too small");
                    client.event(crate).warning("Refused", "Too small");
                    client.setCondition(crate, Condition.of("Ready", false, "Refused", error.getMessage()));
                }),
                (request, crate, client) -> {
                    throw new TerminalException("Too small");
                });

        Crate made = workspace().create(Crate.of("failing", 0));

        workspace()
                .await(
                        made,
                        live -> assertThat(Condition.find(live, "Ready").map(Condition::message))
                                .contains("Too small"));
        workspace()
                .awaitList(
                        Event.class,
                        events -> assertThat(events)
                                .filteredOn(event -> event.getReason().equals("Refused"))
                                .extracting(Event::getCount)
                                .containsExactly(2));
    }

    @Test
    void aSelectedMetadataWatchWakesTheObjectsThatReferToIt() {
        Selector gold = Selector.labels("tier in (gold), !paused");
        run(
                only("referring")
                        .references(ConfigMap.class, crate -> List.of("referred"))
                        .selects(ConfigMap.class, gold)
                        .metadataOnly(ConfigMap.class),
                (request, crate, client) -> {
                    List<String> said = client.list(Kind.of(ConfigMap.class), gold).stream()
                            .map(map -> map.getData().get("says"))
                            .toList();
                    client.applyStatus(crate, Crate.noting(said.toString()));
                    return Result.done();
                });
        Untyped referred = workspace().create(map("referred").with("data", Map.of("says", "hello")));
        Crate made = workspace().create(Crate.of("referring", 1));
        awaitNote(made, "[]");

        workspace().patch(referred, "{\"metadata\": {\"labels\": {\"tier\": \"gold\"}}}");
        awaitNote(made, "[hello]");

        workspace().patch(referred, "{\"metadata\": {\"labels\": {\"paused\": \"\"}}}");
        awaitNote(made, "[]");
    }

    @Test
    void anIndexFindsTheObjectsWithAValue() {
        Index<Crate> bySize =
                Index.of(Crate.class, crate -> List.of("size-" + crate.spec().size()));
        run(only("indexed"), (request, crate, client) -> {
            client.applyStatus(crate, Crate.noting(client.list(bySize, "size-7").size() + " of size 7"));
            return Result.done();
        });
        workspace().create(Crate.of("seven", 7));
        workspace().create(Crate.of("eight", 8));

        awaitNote(workspace().create(Crate.of("indexed", 7)), "2 of size 7");
    }

    @Test
    void fabric8sClientWritesAndReadsThroughTheReconcilesClient() {
        run(only("fabric8"), (request, crate, client) -> {
            var maps = Fabric8.of(client).configMaps().inNamespace("default");
            maps.resource(new ConfigMapBuilder()
                            .withNewMetadata()
                            .withName("by-fabric8")
                            .addToLabels("by", "fabric8")
                            .endMetadata()
                            .build())
                    .serverSideApply();
            client.applyStatus(
                    crate,
                    Crate.noting(
                            maps.withLabel("by", "fabric8").list().getItems().size() + " listed"));
            return Result.done();
        });

        awaitNote(workspace().create(Crate.of("fabric8", 1)), "1 listed");
    }

    static Definition<Crate> only(String name) {
        return Definition.of(name, Crate.class).only(crate -> crate.name().startsWith(name));
    }

    static Untyped map(String name) {
        return Untyped.of(
                Kind.of(ConfigMap.class).in("crates"), Meta.named(name).withNamespace("default"));
    }

    void run(Definition<Crate> definition, Reconciler<Crate> reconciler) {
        run(Controller.of(definition, reconciler));
    }

    private void awaitNote(Crate crate, String note) {
        workspace().await(crate, live -> assertThat(live.status().note()).isEqualTo(note));
    }

    private void awaitMaps(String prefix, String... names) {
        workspace()
                .awaitList(
                        ConfigMap.class,
                        maps -> assertThat(maps)
                                .map(map -> map.getMetadata().getName())
                                .filteredOn(name -> name.startsWith(prefix))
                                .containsExactly(names));
    }

    private static String url(String name) {
        return "/apis/testkit.test.hotloop.dev/v1alpha1/namespaces/default/crates/" + name;
    }
}
