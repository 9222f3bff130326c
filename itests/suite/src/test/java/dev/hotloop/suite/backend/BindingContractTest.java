package dev.hotloop.suite.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.suite.backend.Stage.Space;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BindingContractTest extends Contract {
    private static final String HELD = "finalizers: [hotloop.dev/test]";
    private static final String RELEASE = "metadata: {finalizers: null}";

    private final Api provider = stage.provider.api();
    private final String name = unique("x");

    @Test
    void anEndpointIsListedOnlyWhileTheExportHasABinding() {
        String slice = SLICES + "/" + name;
        provider.post(EXPORTS, Stage.export(name, "[]")).ok();
        awaitStatus(200, provider, slice);
        assertThat(provider.get(slice).ok().at("/status/endpoints")).isEmpty();

        stage.bind(stage.one, name, "[]");
        eventually(() -> assertThat(
                        provider.get(slice).ok().at("/status/endpoints").findValuesAsString("url"))
                .containsExactly(provider.origin() + "/services/apiexport/" + stage.provider.cluster() + "/" + name));

        stage.one.api().delete(BINDINGS + "/" + name).ok();
        eventually(() ->
                assertThat(provider.get(slice).ok().at("/status/endpoints")).isEmpty());
    }

    @Test
    void aSecondExportOfAResourceSeesNoneOfTheFirstsObjects() {
        stage.one.api().post(THINGS, thing(name)).ok();
        // A schema of its own: kcp mixes up the objects of two exports that share one.
        provider.post(SCHEMAS, Stage.schema(name, "Thing", "Cluster", Stage.THING))
                .ok();
        provider.post(EXPORTS, Stage.export(name, "[]", name + ".things")).ok();
        Api everywhere = stage.virtual(name, "*");
        eventually(() ->
                assertThat(everywhere.get(API).ok().findValuesAsString("name")).contains("things"));
        assertThat(everywhere.get(THINGS).status())
                .as("before its first binding")
                .isEqualTo(404);

        Space tenant = stage.workspace();
        stage.bind(tenant, name, "[]");
        eventually(() -> tenant.api().post(THINGS, thing("own")).ok());

        eventually(() -> assertThat(names(everywhere.get(THINGS).ok())).containsExactly("own"));
        assertThat(names(stage.everywhere().get(THINGS).ok())).contains(name).doesNotContain("own");
    }

    @Test
    void anExportThatDoesNotExistCannotBeBound() {
        assertThat(stage.one.api().post(BINDINGS, stage.binding(name, "[]")).status())
                .isEqualTo(403);
    }

    @Test
    void aSchemaHasAPrescribedNameAndCannotChange() {
        assertThat(provider.post(SCHEMAS, Stage.schema("1a", "Fixed", "Cluster", "{type: object}"))
                        .status())
                .isEqualTo(403);
        provider.post(SCHEMAS, Stage.schema(name, "Fixed", "Cluster", "{type: object}"))
                .ok();

        assertThat(provider.merge(SCHEMAS + "/" + name + ".fixeds." + GROUP, "spec: {scope: Namespaced}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void bindingsFollowTheirExportToANewSchemaAndKeepTheirObjects() {
        String schema = "{type: object, properties: {spec: {type: object, properties: {a: {type: string} %s}}}}";
        String gadget = "{apiVersion: " + GROUP + "/v1, kind: Gadget, metadata: {name: g}, spec: {a: x, b: x}}";
        Api tenant = stage.two.api();
        provider.post(SCHEMAS, Stage.schema("v1", "Gadget", "Cluster", schema.formatted("")))
                .ok();
        provider.post(EXPORTS, Stage.export(name, "[]", "v1.gadgets")).ok();
        stage.bind(stage.two, name, "[]");
        eventually(() -> assertThat(tenant.post(API + "/gadgets?dryRun=All", gadget)
                        .ok()
                        .path("spec")
                        .has("b"))
                .isFalse());
        tenant.post(API + "/gadgets", gadget).ok();

        provider.post(SCHEMAS, Stage.schema("v2", "Gadget", "Cluster", schema.formatted(", b: {type: string}")))
                .ok();
        provider.merge(EXPORTS + "/" + name, Stage.export(name, "[]", "v2.gadgets"))
                .ok();

        eventually(() -> assertThat(
                        text(tenant.get(BINDINGS + "/" + name).ok(), "/status/boundResources/0/schema/name"))
                .startsWith("v2."));
        eventually(() -> assertThat(stage.virtual(name, stage.two.cluster())
                        .merge(API + "/gadgets/g", "spec: {b: z}")
                        .ok()
                        .path("spec"))
                .isEqualTo(Api.yaml("{a: x, b: z}")));
    }

    @Test
    void aBindingWaitsForItsObjectsFinalizersAndLeavesClaimedObjects() {
        Space tenant = stage.tenant();
        Api virtual = stage.virtual(tenant);
        virtual.post(THINGS, thing(name, HELD, "")).ok();
        virtual.post(SECRETS, core("Secret", name)).ok();

        try (Watch things = stage.everywhere().watch(THINGS)) {
            tenant.api().delete(BINDINGS + "/things").ok();
            things.await(event -> event.at("/object/metadata").has("deletionTimestamp"));
            assertThat(tenant.api()
                            .get(BINDINGS + "/things")
                            .ok()
                            .path("metadata")
                            .has("deletionTimestamp"))
                    .isTrue();
            eventually(() -> assertThat(
                            virtual.post(THINGS, thing(unique("late"))).status())
                    .isEqualTo(403));
            assertThat(tenant.api().force(THINGS + "/late", thing("late")).status())
                    .isEqualTo(403);

            virtual.merge(THINGS + "/" + name, RELEASE).ok();
            things.await("DELETED", name);
        }
        awaitStatus(404, tenant.api(), BINDINGS + "/things");
        awaitStatus(403, virtual, THINGS);
        tenant.api().get(SECRETS + "/" + name).ok();
    }

    @Test
    void aWorkspaceLosesItsSecretsThenWaitsForFinalizersAndTheWildcardWatchLivesOn() {
        Space tenant = stage.tenant();
        Api virtual = stage.virtual(tenant);
        virtual.post(THINGS, thing(name, HELD, "")).ok();
        virtual.post(SECRETS, core("Secret", name)).ok();

        try (Watch things = stage.everywhere().watch(THINGS);
                Watch bindings = stage.everywhere().watch(BINDINGS)) {
            stage.top.api().delete(WORKSPACES + "/" + tenant.name()).ok();
            things.await(event -> event.at("/object/metadata").has("deletionTimestamp"));
            assertThat(virtual.get(SECRETS + "/" + name).status()).isEqualTo(404);
            assertThat(virtual.post(SECRETS, core("Secret", name)).status()).isIn(403, 404);
            stage.top.api().get(WORKSPACES + "/" + tenant.name()).ok();

            virtual.merge(THINGS + "/" + name, RELEASE).ok();
            things.await("DELETED", name);
            bindings.await(event -> text(event, "/type").equals("DELETED")
                    && clusterOf(event.path("object")).equals(tenant.cluster()));
            awaitStatus(404, stage.top.api(), WORKSPACES + "/" + tenant.name());

            stage.one.api().post(THINGS, thing(name + "-later")).ok();
            things.await("ADDED", name + "-later");
        }
    }
}
