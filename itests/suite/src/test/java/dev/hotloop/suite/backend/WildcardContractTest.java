package dev.hotloop.suite.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.backend.Stage.Space;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WildcardContractTest extends Contract {
    private final Api everywhere = stage.everywhere();
    private final String name = unique("x");
    private final String labelled = THINGS + "?labelSelector=test%3D" + name;

    @Test
    void namesakesInTwoWorkspacesAreToldApartByTheirCluster() {
        try (Watch watch = everywhere.watch(THINGS)) {
            createInBoth();
            stage.two.api().delete(THINGS + "/" + name).ok();

            assertThat(clusterOf(watch.await("ADDED", name))).isEqualTo(stage.one.cluster());
            assertThat(clusterOf(watch.await("DELETED", name))).isEqualTo(stage.two.cluster());
        }
    }

    @Test
    void aListCanBeSelectedAndPaged() {
        createInBoth();
        List<JsonNode> found = new ArrayList<>();
        String next = "";
        do {
            JsonNode page = everywhere
                    .get(labelled + "&limit=1&continue=" + URLEncoder.encode(next, UTF_8))
                    .ok();
            assertThat(items(page)).hasSizeLessThanOrEqualTo(1);
            found.addAll(items(page));
            next = text(page, "/metadata/continue");
        } while (!next.isEmpty());

        assertThat(found)
                .extracting(Contract::clusterOf)
                .containsExactlyInAnyOrder(stage.one.cluster(), stage.two.cluster());
    }

    @Test
    void theStarMayBeEscaped() {
        createInBoth();

        assertThat(items(stage.virtual("things", "%2A").get(labelled).ok())).hasSize(2);
    }

    @Test
    void aWatchResumesFromTheVersionOfAList() {
        String version = text(everywhere.get(THINGS).ok(), "/metadata/resourceVersion");
        stage.one.api().post(THINGS, thing(name, "", "spec: {a: 'grüß ☃'}")).ok();

        try (Watch watch = everywhere.watch(THINGS, "resourceVersion=" + version)) {
            assertThat(text(watch.await("ADDED", name), "/spec/a")).isEqualTo("grüß ☃");
        }
    }

    @Test
    void aWatchFromTooOldAVersionGetsAnErrorEvent() {
        try (Watch watch = everywhere.watch(THINGS, "resourceVersion=1")) {
            assertThat(text(watch.await(event -> text(event, "/type").equals("ERROR")), "/code"))
                    .isEqualTo("410");
        }
    }

    @Test
    void aWatchEndsCleanlyAtItsTimeout() {
        try (Watch watch = everywhere.watch(THINGS, "timeoutSeconds=1")) {
            watch.awaitEnd();
        }
    }

    @Test
    void initialEventsEndWithABookmarkAndChangesFollow() {
        stage.one.api().post(THINGS, thing(name)).ok();

        try (Watch watch = everywhere.watch(
                THINGS, "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true")) {
            watch.await(event -> text(event, "/object/metadata/annotations/k8s.io~1initial-events-end")
                    .equals("true"));
            assertThat(watch.objects())
                    .extracting(object -> text(object, "/metadata/name"))
                    .contains(name);
            stage.one.api().delete(THINGS + "/" + name).ok();
            watch.await("DELETED", name);
        }
    }

    @Test
    void metadataAloneCanBeAskedForButNotCbor() {
        createInBoth();

        JsonNode list = everywhere
                .get(labelled, "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1")
                .ok();

        assertThat(items(list))
                .hasSize(2)
                .noneMatch(item -> item.has("spec"))
                .noneMatch(item -> clusterOf(item).isEmpty());
        assertThat(everywhere.get(labelled, "application/cbor").status()).isEqualTo(406);
    }

    @Test
    void selectingByNameFindsNothing() {
        createInBoth();

        assertThat(items(everywhere
                        .get(THINGS + "?fieldSelector=metadata.name%3D" + name)
                        .ok()))
                .isEmpty();
    }

    @Test
    void onlyWhatIsExportedOrClaimedIsServedAndOnlyAcrossNamespaces() {
        assertThat(everywhere.get("/api/v1/serviceaccounts").status()).isEqualTo(404);
        assertThat(everywhere.get(API + "/namespaces/default/notes").status()).isEqualTo(400);
        assertThat(everywhere.get("/api/v1").ok().findValuesAsString("name"))
                .contains("secrets")
                .doesNotContain("serviceaccounts");
        assertThat(everywhere.post(THINGS, thing(name)).status()).isBetween(400, 599);
    }

    @Test
    void oneWorkspaceIsReachedByNameOnlyAndOnlyIfBound() {
        assertThat(stage.virtual(stage.one).get(THINGS).status()).isEqualTo(200);
        assertThat(stage.virtual("things", stage.one.path()).get(THINGS).status())
                .isEqualTo(403);
        assertThat(stage.virtual(stage.provider).get(THINGS).status()).isEqualTo(403);
        assertThat(stage.virtual("things", "0123456789abcdef").get(THINGS).status())
                .isEqualTo(403);
        assertThat(stage.virtual(stage.one).get("/api/v1/serviceaccounts").status())
                .isEqualTo(403);
    }

    @Test
    void theExportsOwnBindingsAreShownReadOnlyWithTheirPaths() {
        stage.provider.api().post(EXPORTS, Stage.export(name, "[]")).ok();
        stage.bind(stage.one, name, "[]");

        eventually(() -> assertThat(items(everywhere.get(BINDINGS).ok()))
                .allMatch(
                        binding -> text(binding, "/spec/reference/export/name").equals("things"))
                .extracting(binding -> clusterOf(binding) + " " + text(binding, "/metadata/annotations/kcp.io~1path"))
                .contains(stage.one.cluster() + " " + stage.one.path(), stage.two.cluster() + " " + stage.two.path()));
        assertThat(stage.virtual(stage.one).delete(BINDINGS + "/things").status())
                .isEqualTo(403);
    }

    @Test
    void aClaimAllowsOnlyItsVerbs() {
        Api virtual = stage.virtual(stage.one);

        assertThat(virtual.post(SECRETS, core("Secret", name)).status()).isEqualTo(201);
        assertThat(virtual.get(CONFIG_MAPS).status()).isEqualTo(200);
        assertThat(virtual.post(CONFIG_MAPS, core("ConfigMap", name)).status()).isEqualTo(403);
    }

    @Test
    void claimedObjectsComeIntoAnOpenWatchWhenAcceptedAndLeaveWhenRejected() {
        Space tenant = stage.workspace();
        tenant.api().post(SECRETS, core("Secret", name)).ok();
        stage.bindThings(tenant, "Rejected");
        assertThat(names(everywhere.get("/api/v1/secrets").ok())).doesNotContain(name);
        assertThat(stage.virtual(tenant).get(SECRETS + "/" + name).status()).isEqualTo(403);

        try (Watch watch = everywhere.watch("/api/v1/secrets")) {
            tenant.api()
                    .merge(BINDINGS + "/things", "spec: {permissionClaims: %s}".formatted(Stage.claims("Accepted")))
                    .ok();
            assertThat(clusterOf(watch.await("ADDED|MODIFIED", name))).isEqualTo(tenant.cluster());

            tenant.api()
                    .merge(BINDINGS + "/things", "spec: {permissionClaims: %s}".formatted(Stage.claims("Rejected")))
                    .ok();
            watch.await("DELETED", name);
        }
        tenant.api().get(SECRETS + "/" + name).ok();
    }

    @Test
    void anotherExportsResourceCanBeClaimedByItsIdentity() {
        String hash = text(stage.provider.api().get(EXPORTS + "/things").ok(), "/status/identityHash");
        String claim = "[{group: " + GROUP + ", resource: things, verbs: ['*'] %s}]";
        assertThat(stage.provider
                        .api()
                        .post(EXPORTS, Stage.export(name, claim.formatted("")))
                        .status())
                .isEqualTo(403);
        stage.provider
                .api()
                .post(EXPORTS, Stage.export(name, claim.formatted(", identityHash: '" + hash + "'")))
                .ok();
        createInBoth();

        stage.bind(
                stage.two,
                name,
                claim.formatted(", identityHash: '" + hash + "', state: Accepted, selector: {matchAll: true}"));

        eventually(() -> assertThat(items(stage.virtual(name, "*").get(labelled).ok()))
                .extracting(Contract::clusterOf)
                .containsExactly(stage.two.cluster()));
        // Left in place, the claim would have kcp label the objects of later tests.
        stage.two.api().delete(BINDINGS + "/" + name).ok();
    }

    private void createInBoth() {
        for (Space tenant : List.of(stage.one, stage.two)) {
            tenant.api()
                    .post(THINGS, thing(name, "labels: {test: " + name + "}", "spec: {a: x}"))
                    .ok();
        }
    }
}
