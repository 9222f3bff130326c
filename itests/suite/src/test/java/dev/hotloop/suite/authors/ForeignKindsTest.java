package dev.hotloop.suite.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.ForeignKind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.suite.authors.porters.Porter;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A controller uses a kind that another provider serves, by a claim whose identity hash the installer finds. */
@Tag("slow")
class ForeignKindsTest {
    private static final String POST = "post.test.hotloop.dev";

    private static final Controller<Porter> PORTER =
            Controller.of(Definition.of("porter", Porter.class).owns(Parcel.class), (request, porter, client) -> {
                Meta meta = Meta.named(porter.name()).withNamespace("default");
                Parcel parcel = client.applyChild(porter, new Parcel(meta, Map.of("to", "Ada"), Map.of()));
                client.applyStatus(porter, new Porter.Status(parcel.status().getOrDefault("at", "nowhere")));
                return Result.done();
            });

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("porters");

    @ForeignKind(group = POST, version = "v1", kind = "Parcel", plural = "parcels", namespaced = true)
    public record Parcel(Meta metadata, Map<String, String> spec, Map<String, String> status) implements Resource {}

    @TempDir
    Path folder;

    private final List<String> said = new ArrayList<>();
    private ControlPlane plane;

    @BeforeEach
    void connect() {
        plane = ControlPlane.connect(hotloop.adminKubeconfig(), null);
    }

    @AfterEach
    void disconnect() {
        plane.close();
    }

    @Test
    void itIsWrittenAndWatchedInMemory() {
        try (FakeHost host = FakeHost.with(PORTER)) {
            deliver(host.workspace());
        }
    }

    @Test
    void inAWorkspaceThatHasUnboundItIsOutOfSightAndNotAbsent() {
        List<Throwable> reads = new CopyOnWriteArrayList<>();
        Definition<Porter> definition = Definition.of("porter", Porter.class)
                .owns(Parcel.class)
                .gone((request, last, client) -> reads.add(catchThrowable(() -> client.list(Parcel.class))));
        try (FakeHost host = FakeHost.with()) {
            Registration first = host.run(Controller.of(definition, PORTER));
            Workspace tenant = host.workspace();
            deliver(tenant);
            first.close();
            tenant.request("DELETE", "/apis/apis.kcp.io/v1alpha2/apibindings/porters", null);

            host.run(Controller.of(definition, PORTER));
            host.runUntilIdle();
        }

        assertThat(reads).singleElement().isInstanceOf(ApiException.NotBound.class);
    }

    @Test
    @Tag("full")
    void itIsWrittenAndWatchedOnAServer() throws Exception {
        Installer post = installer(hotloop.unboundWorkspace());
        post.install(jar("post", serving("post", POST)));
        post.bind(hotloop.provider().path());
        hotloop.install(GadgetJars.build(folder, "porters", Porter.class));
        Workspace tenant = hotloop.unboundWorkspace();
        post.bind(tenant.path());
        hotloop.bind(tenant);
        hotloop.startHost().run(PORTER);

        deliver(tenant);
    }

    @Test
    @Tag("full")
    void onlyAnExportThatTheProviderBindsIsClaimed() throws IOException {
        String group = hotloop.unique("post") + ".test";
        Manifests claiming = jar("claiming", claiming(group));
        Workspace early = hotloop.unboundWorkspace();
        Workspace late = hotloop.unboundWorkspace();
        Workspace post = hotloop.unboundWorkspace();
        Workspace rival = hotloop.unboundWorkspace();
        installer(rival).install(jar("post", serving("post", group)));
        said.clear();
        assertThatThrownBy(() -> installer(early).install(claiming))
                .as("the only export of that name may be a tenant's")
                .isInstanceOf(InstallException.class)
                .hasMessageContainingAll("parcels." + group, "neither binds nor exports", "hotloop bind");
        assertThat(said).isEmpty();

        installer(post).install(jar("post", serving("post", group)));
        installer(post).bind(early.path());
        assertThat(installer(early).dryRun(claiming, false)).contains(hashOf(post));
        installer(early).install(claiming);
        assertThat(claimedHashes(early)).containsExactly(hashOf(post));
        assertThat(said).contains("the claim on parcels." + group + " is for the export " + post + ":post");

        said.clear();
        installer(early).install(claiming);
        assertThat(said).as("what tenants have accepted stays").isEmpty();
        installer(rival).bind(late.path());
        installer(late).install(claiming);
        assertThat(claimedHashes(late)).containsExactly(hashOf(rival));

        installer(late)
                .install(jar(
                        "claiming", "{apiVersion: apis.kcp.io/v1alpha2, kind: APIExport, metadata: {name: claiming}}"));
        assertThat(claimedHashes(late)).isEmpty();
    }

    @Test
    @Tag("full")
    void anExportClaimsFromOneThatIsInstalledWithIt() throws IOException {
        String group = hotloop.unique("post") + ".test";
        Workspace provider = hotloop.unboundWorkspace();

        installer(provider).install(jar("both", claiming(group) + "---\n" + serving("post", group)));

        assertThat(claimedHashes(provider)).containsExactly(hashOf(provider));
    }

    private static void deliver(Workspace tenant) {
        Porter porter = tenant.create(new Porter(Meta.named("pat"), null));
        Parcel parcel = tenant.await(
                Parcel.class, "pat", made -> assertThat(made.spec()).containsEntry("to", "Ada"));

        tenant.applyStatus(parcel, Map.of("at", "the door"));

        tenant.await(porter, live -> assertThat(live.status().parcelAt()).isEqualTo("the door"));
    }

    private Installer installer(Workspace provider) {
        return new Installer(plane, provider.path(), said::add);
    }

    private static String hashOf(Workspace provider) {
        return provider.request("GET", "/apis/apis.kcp.io/v1alpha2/apiexports/post", null)
                .at("/status/identityHash")
                .asString();
    }

    private static List<String> claimedHashes(Workspace provider) {
        JsonNode export = provider.request("GET", "/apis/apis.kcp.io/v1alpha2/apiexports/claiming", null);
        return export.at("/spec/permissionClaims").findValuesAsString("identityHash");
    }

    private Manifests jar(String name, String yaml) throws IOException {
        Path root = Files.createTempDirectory(folder, name);
        Files.writeString(
                Files.createDirectories(root.resolve(Manifests.FOLDER)).resolve("all.yaml"), yaml);
        Files.writeString(root.resolve("META-INF/MANIFEST.MF"), "Bundle-SymbolicName: " + name + "\n");
        return Manifests.in(List.of(root));
    }

    private static String claiming(String group) {
        return """
                apiVersion: apis.kcp.io/v1alpha2
                kind: APIExport
                metadata: {name: claiming}
                spec: {permissionClaims: [{group: %s, resource: parcels, verbs: [get, update]}]}
                """.formatted(group);
    }

    private static String serving(String export, String group) {
        return """
                apiVersion: apis.kcp.io/v1alpha1
                kind: APIResourceSchema
                metadata: {name: v1.parcels.%2$s}
                spec:
                  group: %2$s
                  names: {kind: Parcel, listKind: ParcelList, plural: parcels, singular: parcel}
                  scope: Namespaced
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      subresources: {status: {}}
                      schema:
                        type: object
                        properties:
                          spec: {type: object, additionalProperties: {type: string}}
                          status: {type: object, additionalProperties: {type: string}}
                ---
                apiVersion: apis.kcp.io/v1alpha2
                kind: APIExport
                metadata: {name: %1$s}
                spec: {resources: [{group: %2$s, name: parcels, schema: v1.parcels.%2$s}]}
                """.formatted(export, group);
    }
}
