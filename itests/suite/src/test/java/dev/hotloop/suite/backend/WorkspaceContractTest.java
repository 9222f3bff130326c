package dev.hotloop.suite.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.backend.Stage.Space;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Tag("slow")
class WorkspaceContractTest extends Contract {
    private final Api one = stage.one.api();
    private final Api two = stage.two.api();
    private final String name = unique("x");

    @Test
    void aPathAndAClusterNameLeadToTheSameObjects() {
        JsonNode made = one.post(THINGS, thing(name)).ok();

        assertThat(stage.one.cluster()).matches("[a-z0-9]{16}");
        assertThat(clusterOf(made)).isEqualTo(stage.one.cluster());
        assertThat(made.path("metadata").has("namespace")).isFalse();
        assertThat(one.at("/clusters/" + stage.one.cluster())
                        .get(THINGS + "/" + name)
                        .ok())
                .isEqualTo(made);
    }

    @Test
    void theLogicalClusterTellsItsPath() {
        JsonNode self =
                one.get("/apis/core.kcp.io/v1alpha1/logicalclusters/cluster").ok();

        assertThat(text(self, "/metadata/annotations/kcp.io~1path")).isEqualTo(stage.one.path());
    }

    @ParameterizedTest
    @CsvSource({
        "/api/v1/namespaces, Namespace, v1",
        "/apis/rbac.authorization.k8s.io/v1/clusterroles, ClusterRole, rbac.authorization.k8s.io/v1",
        SECRETS + ", Secret, v1",
        THINGS + ", Thing, " + GROUP + "/v1"
    })
    void anObjectIsSeenInItsOwnWorkspaceOnly(String collection, String kind, String apiVersion) {
        String object = "{apiVersion: %s, kind: %s, metadata: {name: %s}}".formatted(apiVersion, kind, name);
        String everyNamespace = collection.replace("/namespaces/default", "");
        one.post(collection, object).ok();

        assertThat(names(one.get(everyNamespace).ok())).containsOnlyOnce(name);
        assertThat(names(one.get(everyNamespace + "?fieldSelector=metadata.name%3D" + name)
                        .ok()))
                .containsExactly(name);
        assertThat(names(two.get(everyNamespace).ok())).doesNotContain(name);
        assertThat(two.get(collection + "/" + name).status()).isEqualTo(404);
        assertThat(two.post(collection, object).status()).isEqualTo(201);
        assertThat(text(one.post(collection, object).json(), "/message")).endsWith("\"" + name + "\" already exists");
    }

    @Test
    void aWatchAcrossNamespacesStaysInItsWorkspace() {
        try (Watch watch = one.watch("/api/v1/configmaps")) {
            two.post(CONFIG_MAPS, core("ConfigMap", name)).ok();
            one.post(CONFIG_MAPS, core("ConfigMap", name)).ok();

            assertThat(text(watch.await("ADDED", name), "/metadata/namespace")).isEqualTo("default");
            assertThat(watch.objects()).extracting(Contract::clusterOf).containsOnly(stage.one.cluster());
        }
    }

    @Test
    void aWorkspaceMadeAgainIsANewAndEmptyCluster() {
        Space first = stage.workspace(stage.top, name);
        first.api().post(SECRETS, core("Secret", "old")).ok();
        Space child = stage.workspace(first, "child");
        stage.top.api().delete(WORKSPACES + "/" + name).ok();
        awaitStatus(404, stage.top.api(), WORKSPACES + "/" + name);

        Space second = stage.workspace(stage.top, name);

        assertThat(second.cluster()).isNotEqualTo(first.cluster());
        assertThat(second.api().get(SECRETS + "/old").status()).isEqualTo(404);
        awaitStatus(403, one.at("/clusters/" + child.cluster()), SECRETS);
    }

    @Test
    void placesThatDoNotExistAreRefusedEachInItsOwnWay() {
        assertThat(one.at("/clusters/root:no-such-workspace").get(SECRETS).status())
                .isEqualTo(404);
        assertThat(one.at("/clusters/0123456789abcdef").get(SECRETS).status()).isEqualTo(403);
        assertThat(one.at("/clusters/root:Not_A_Path").get(SECRETS).status()).isEqualTo(400);
        assertThat(stage.provider.api().get(THINGS).status()).isEqualTo(404);
        assertThat(one.get("/api/v1/namespaces/default/pods").status()).isEqualTo(404);
        assertThat(one.get(API + "/namespaces/default/things").status()).isEqualTo(404);
        assertThat(one.post("/api/v1/namespaces/missing/secrets", core("Secret", name))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void discoveryShowsBoundKindsWithTheirScopeAndOnlyWhereBound() {
        assertThat(one.get(API).ok().path("resources"))
                .extracting(resource -> text(resource, "/name") + " " + resource.path("namespaced"))
                .contains("things false", "things/status false", "notes true");
        assertThat(one.get("/apis").ok().findValuesAsString("name")).contains(GROUP, "coordination.k8s.io");
        assertThat(stage.provider.api().get("/apis").ok().findValuesAsString("name"))
                .doesNotContain(GROUP);
    }

    @Test
    void theSchemaDefaultsPrunesAndValidates() {
        JsonNode made = one.post(THINGS, thing(name, "", "spec: {unknown: x}")).ok();

        assertThat(made.path("spec")).isEqualTo(Api.yaml("{size: 1}"));
        assertThat(one.post(THINGS, thing(unique("x"), "", "spec: {size: big}")).status())
                .isEqualTo(422);
        assertThat(one.post(THINGS + "?fieldValidation=Strict", thing(unique("x"), "", "spec: {unknown: x}"))
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aLeaseIsTakenByOnlyOneOfTwoWhoReadIt() {
        String leases = "/apis/coordination.k8s.io/v1/namespaces/default/leases";
        ObjectNode lease = (ObjectNode) one.post(
                        leases,
                        "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: %s}}".formatted(name))
                .ok();

        lease.putObject("spec").put("holderIdentity", "first");
        assertThat(one.put(leases + "/" + name, lease).status()).isEqualTo(200);
        lease.putObject("spec").put("holderIdentity", "second");
        assertThat(one.put(leases + "/" + name, lease).status()).isEqualTo(409);
    }

    @Test
    void writingBackWhatWasReadChangesNothing() {
        JsonNode made = one.post(THINGS, thing(name, "", "spec: {a: x}")).ok();
        // On kcp the first update after a create gets a new resource version all the same.
        JsonNode settled = one.put(THINGS + "/" + name, made).ok();

        assertThat(settled.at("/metadata/managedFields")).isEqualTo(made.at("/metadata/managedFields"));
        assertThat(one.put(THINGS + "/" + name, settled).ok()).isEqualTo(settled);
        assertThat(stage.virtual(stage.one).put(THINGS + "/" + name, settled).ok())
                .isEqualTo(settled);
    }

    @Test
    void anEventAboutAClusterScopedObjectIsFoundByItsSubject() {
        String events = "/api/v1/namespaces/default/events";
        String subject = "{apiVersion: %s/v1, kind: Thing, name: %s}".formatted(GROUP, name);
        stage.virtual(stage.one)
                .post(
                        events,
                        "{apiVersion: v1, kind: Event, metadata: {name: %s}, involvedObject: %s}"
                                .formatted(name, subject))
                .ok();

        JsonNode found = one.get(
                        "/api/v1/events?fieldSelector=involvedObject.namespace%3D,involvedObject.name%3D" + name)
                .ok();

        assertThat(items(found))
                .extracting(event -> event.path("involvedObject"))
                .containsExactly(Api.yaml(subject));
    }

    @Test
    void childrenGoWithTheirOwner() {
        JsonNode owner = one.post(THINGS, thing(name)).ok();
        one.post(THINGS, thing(name + "-child", ownedBy(owner), "")).ok();
        one.post(SECRETS, "{apiVersion: v1, kind: Secret, metadata: {name: %s, %s}}".formatted(name, ownedBy(owner)))
                .ok();
        // That a child whose owner does not exist goes shows that the collector has looked at the others.
        owner.withObject("/metadata").put("uid", UUID.randomUUID().toString());
        one.post(THINGS, thing(name + "-orphan", ownedBy(owner), "")).ok();
        awaitStatus(404, one, THINGS + "/" + name + "-orphan");
        one.get(THINGS + "/" + name + "-child").ok();
        one.get(SECRETS + "/" + name).ok();

        one.delete(THINGS + "/" + name).ok();

        awaitStatus(404, one, THINGS + "/" + name + "-child");
        awaitStatus(404, one, SECRETS + "/" + name);
    }

    @Test
    void namespacedExportedObjectsKeepTheirNamespaceAndGoWithIt() {
        String note = "{apiVersion: %s/v1, kind: Note, metadata: {name: %s}}".formatted(GROUP, name);
        one.post("/api/v1/namespaces", core("Namespace", name)).ok();
        one.post(API + "/namespaces/default/notes", note).ok();
        stage.virtual(stage.one)
                .post(API + "/namespaces/" + name + "/notes", note)
                .ok();

        assertThat(items(stage.everywhere().get(API + "/notes").ok()))
                .filteredOn(found -> text(found, "/metadata/name").equals(name))
                .extracting(found -> text(found, "/metadata/namespace"))
                .containsExactlyInAnyOrder("default", name);

        one.delete("/api/v1/namespaces/" + name).ok();
        awaitStatus(404, one, API + "/namespaces/" + name + "/notes/" + name);
        one.get(API + "/namespaces/default/notes/" + name).ok();
    }
}
