package dev.hotloop.suite.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Patches through the virtual workspace are not the patches that Kubernetes knows. Direct ones are. */
class PatchContractTest extends Contract {
    private static final String WRONG_UID = "uid: 00000000-0000-0000-0000-000000000001";

    private final Api direct = stage.one.api();
    private final Api virtual = stage.virtual(stage.one);
    private final String name = unique("x");
    private final String path = THINGS + "/" + name;
    private final String status = path + "/status";

    @Test
    void anApplyCreatesAndOtherPatchesDoNot() {
        assertThat(virtual.merge(path, "spec: {a: x}").status()).isEqualTo(404);
        assertThat(virtual.apply(path, thing(name)).status()).isEqualTo(200);
        assertThat(direct.apply(path + "-2", thing(name + "-2")).status()).isEqualTo(201);
    }

    @Test
    void anUnforcedApplyConflictsWithItsOwnEarlierValueOnlyThroughTheVirtualWorkspace() {
        virtual.apply(path, thing(name, "", "spec: {a: x}")).ok();
        direct.apply(path + "-2", thing(name + "-2", "", "spec: {a: x}")).ok();

        assertThat(virtual.apply(path, thing(name, "", "spec: {a: z}")).status())
                .isEqualTo(409);
        assertThat(direct.apply(path + "-2", thing(name + "-2", "", "spec: {a: z}"))
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAnApplyOmitsStaysOnlyThroughTheVirtualWorkspace(boolean throughVirtual) {
        Api api = throughVirtual ? virtual : direct;
        api.force(path, thing(name, "labels: {l: x}, finalizers: [hotloop.dev/test]", "spec: {a: x, b: x}"))
                .ok();
        api.force(status, thing(name, "", "status: {a: x, b: x}")).ok();

        api.force(path, thing(name, "", "spec: {a: z}")).ok();
        JsonNode last = api.force(status, thing(name, "", "status: {a: z}")).ok();
        direct.merge(path, "metadata: {finalizers: null}").ok();

        assertThat(List.of("/spec/b", "/status/b", "/metadata/labels/l", "/metadata/finalizers/0"))
                .allSatisfy(field ->
                        assertThat(!text(last, field).isEmpty()).as(field).isEqualTo(throughVirtual));
    }

    @Test
    void changesAreBookedAsAnUpdateAndTheFirstRepeatAddsAnApplyEntry() {
        String document = thing(name, "", "spec: {a: x}");
        JsonNode first = virtual.force(path, document).ok();
        JsonNode second = virtual.force(path, document).ok();

        assertThat(operations(first)).containsExactly("mine Update");
        assertThat(operations(second)).containsExactlyInAnyOrder("mine Update", "mine Apply");
        assertThat(second.at("/metadata/resourceVersion")).isNotEqualTo(first.at("/metadata/resourceVersion"));
    }

    @Test
    void nullInAnApplyRemovesAFieldButEmptiesALabel() {
        virtual.force(path, thing(name, "labels: {l: x}", "spec: {a: x, b: x}")).ok();

        JsonNode applied = virtual.force(path, thing(name, "labels: {l: null}", "spec: {a: x, b: null}"))
                .ok();

        assertThat(applied.path("spec").propertyNames()).containsExactlyInAnyOrder("a", "size");
        assertThat(applied.at("/metadata/labels/l").stringValue()).isEmpty();
    }

    @Test
    void mergeAndJsonPatchesRemoveFieldsAndStrategicOnesAreRefused() {
        direct.post(THINGS, thing(name, "labels: {l: x}", "spec: {a: x, b: x}")).ok();

        virtual.merge(path, "{metadata: {labels: {l: null}}, spec: {a: null}}").ok();
        JsonNode patched = virtual.send("PATCH", path, "application/json-patch+json", "[{op: remove, path: /spec/b}]")
                .ok();

        assertThat(patched.path("spec").propertyNames()).containsExactly("size");
        assertThat(patched.at("/metadata/labels").has("l")).isFalse();
        assertThat(virtual.send("PATCH", path, "application/strategic-merge-patch+json", "spec: {a: z}")
                        .status())
                .isEqualTo(415);
    }

    @Test
    void aJsonPatchCanAddTheFirstAnnotation() {
        direct.post(THINGS, thing(name)).ok();

        JsonNode patched = direct.send(
                        "PATCH",
                        path,
                        "application/json-patch+json",
                        "[{op: add, path: /metadata/annotations/a, value: x}]")
                .ok();

        assertThat(text(patched, "/metadata/annotations/a")).isEqualTo("x");
    }

    @Test
    void aStatusApplyDoesNotCreate() {
        assertThat(virtual.force(status, thing(name, "", "status: {a: x}")).status())
                .isEqualTo(405);
        assertThat(direct.force(status, thing(name, "", "status: {a: x}")).status())
                .isEqualTo(404);
    }

    @Test
    void anApplyWithAUidNeitherRevivesAnObjectNorHitsItsSuccessor() {
        String document = thing(name, WRONG_UID, "spec: {a: x}");
        assertThat(virtual.force(path, document).status()).isEqualTo(409);
        assertThat(direct.force(path, document).status()).isEqualTo(409);

        direct.post(THINGS, thing(name)).ok();
        assertThat(virtual.force(path, document).status()).isEqualTo(409);
        assertThat(direct.force(path, document).status()).isEqualTo(422);
    }

    @Test
    void aStatusPatchWithAWrongUidIsRefusedOnlyThroughTheVirtualWorkspace() {
        direct.post(THINGS, thing(name)).ok();
        String document = thing(name, WRONG_UID, "status: {a: x}");

        assertThat(virtual.force(status, document).status()).isEqualTo(409);
        assertThat(virtual.merge(status, document).status()).isEqualTo(409);
        assertThat(text(direct.merge(status, document).ok(), "/status/a")).isEqualTo("x");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void preconditionsGuardWrites(boolean throughVirtual) {
        Api api = throughVirtual ? virtual : direct;
        JsonNode old = api.post(THINGS, thing(name)).ok();
        api.merge(path, "spec: {a: x}").ok();

        assertThat(api.put(path, old).status()).isEqualTo(409);
        assertThat(api.put(status, old).status()).isEqualTo(409);
        assertThat(api.merge(
                                path,
                                "{metadata: {resourceVersion: %s}, spec: {a: z}}"
                                        .formatted(old.at("/metadata/resourceVersion")))
                        .status())
                .isEqualTo(409);
        assertThat(api.send(
                                "DELETE",
                                path,
                                "application/json",
                                "{apiVersion: v1, kind: DeleteOptions, preconditions: {%s}}".formatted(WRONG_UID))
                        .status())
                .isEqualTo(409);
        assertThat(text(api.get(path).ok(), "/spec/a")).isEqualTo("x");
    }

    @Test
    void anUpdateDoesNotCreate() {
        JsonNode made = virtual.post(THINGS, thing(name)).ok();
        virtual.delete(path).ok();

        assertThat(virtual.put(path, made).status()).isIn(404, 409);
        assertThat(virtual.put(status, made).status()).isIn(404, 409);
        assertThat(direct.get(path).status()).isEqualTo(404);
    }

    @Test
    void aDryRunStoresNothing() {
        virtual.post(THINGS + "?dryRun=All", thing(name)).ok();
        assertThat(direct.get(path).status()).isEqualTo(404);

        JsonNode made = direct.post(THINGS, thing(name)).ok();
        assertThat(text(virtual.merge(path + "?dryRun=All", "spec: {a: x}").ok(), "/spec/a"))
                .isEqualTo("x");
        virtual.delete(path + "?dryRun=All").ok();
        assertThat(direct.get(path).ok()).isEqualTo(made);
    }

    @Test
    void aDryRunApplyAndAnUpdateRemoveAFieldAndSpareAnotherManagers() {
        virtual.force(path, thing(name, "", "spec: {a: x}")).ok();
        direct.merge(path + "?fieldManager=theirs", "spec: {b: x}").ok();

        JsonNode merged = virtual.send(
                        "PATCH",
                        path + "?fieldManager=mine&force=true&dryRun=All",
                        Api.APPLY,
                        thing(name, "", "spec: {size: 2}"))
                .ok();
        merged.withObject("/metadata").remove("managedFields");
        merged.withObject("/spec").remove("a");
        JsonNode stored = virtual.put(path + "?fieldManager=mine", merged).ok();

        assertThat(stored.path("spec")).isEqualTo(Api.yaml("{b: x, size: 2}"));
        assertThat(operations(stored)).containsExactlyInAnyOrder("mine Update", "theirs Update");
    }

    private static List<String> operations(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .map(entry -> text(entry, "/manager") + " " + text(entry, "/operation"))
                .toList();
    }
}
