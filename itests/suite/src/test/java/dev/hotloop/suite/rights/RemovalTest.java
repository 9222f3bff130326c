package dev.hotloop.suite.rights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Removal;
import dev.hotloop.manifests.Export;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** How {@code install} takes claims and role rules away. */
@Tag("slow")
class RemovalTest {
    private static final String EXPORT = "/apis/apis.kcp.io/v1alpha2/apiexports/shop";
    private static final String ROLE = "/apis/rbac.authorization.k8s.io/v1/clusterroles/hotloop";
    private static final String SECRETS = "{resource: secrets, verbs: ['*']}";
    private static final String MAPS = "{resource: configmaps, verbs: [get, update]}";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @TempDir
    Path folder;

    private final List<String> said = new ArrayList<>();
    private ControlPlane plane;
    private String provider;
    private Installer installer;

    @BeforeEach
    void connect() {
        plane = ControlPlane.connect(hotloop.adminKubeconfig(), null);
        provider = "root:" + hotloop.unique("removal");
        installer = new Installer(plane, provider, said::add);
    }

    @AfterEach
    void disconnect() {
        plane.close();
    }

    @Test
    void aJarLosesWhatItDropsAndTheOthersKeepWhatTheyNeed() throws IOException {
        Manifests first = jar("a", "shop", SECRETS + "," + MAPS, "");
        assertThat(installer.dryRun(first, false)).doesNotContain("would remove");
        install(first);
        install(jar("b", "annex", "", "hotloop.uses;export=shop;resource=secrets;verbs:List<String>=\"get,list\""));
        assertThat(claims()).containsExactly("configmaps [get, patch, update]", "secrets [*]");

        Manifests second = jar("a", "shop", "", "");
        assertThat(installer.dryRun(second, false))
                .contains(
                        "# would remove the claim on configmaps from APIExport shop\n",
                        "# would remove the claim on secrets from APIExport shop, except for the verbs [get, list]\n");
        assertThat(claims()).hasSize(2);
        install(second);
        assertThat(claims()).containsExactly("secrets [get, list]");
        assertThat(said).contains("removed the claim on configmaps from APIExport shop");
        install(second);
        assertThat(said).isEmpty();

        Manifests renamed = jar("b", "wing", "", "");
        assertThat(installer.dryRun(renamed, false)).containsPattern("# would remove the rule .*annex");
        install(renamed);
        assertThat(claims()).isEmpty();
        assertThat(rules()).contains("shop", "wing").doesNotContain("annex");
    }

    @Test
    void whatHasNoRecordStaysUntilItIsPruned() throws IOException {
        install(jar("a", "shop", SECRETS, ""));
        install(jar("b", "annex", "", ""));
        String forget = "{\"metadata\": {\"annotations\": {\"hotloop.dev/needed-by\": null}}}";
        for (String path : List.of(EXPORT, ROLE)) {
            assertThat(plane.request(provider, "PATCH", path, Json.parse(forget))
                            .ok())
                    .isTrue();
        }

        install(jar("a", "shop", SECRETS, ""));
        Manifests without = jar("a", "shop", MAPS, "");
        install(without);
        assertThat(claims()).containsExactly("configmaps [get, patch, update]", "secrets [*]");
        assertThat(rules()).contains("annex");

        installer = installer.removing(Removal.UNDECLARED);
        install(without);
        assertThat(claims()).containsExactly("configmaps [get, patch, update]");
        assertThat(rules()).contains("shop", "apiexportendpointslices").doesNotContain("annex");
    }

    private void install(Manifests manifests) {
        said.clear();
        installer.install(manifests);
        installer.allow(manifests);
    }

    private List<String> claims() {
        return Export.of(plane.request(provider, "GET", EXPORT, null).body()).claims().stream()
                .map(claim -> claim.id() + " " + claim.verbs())
                .toList();
    }

    private String rules() {
        return plane.request(provider, "GET", ROLE, null).body().path("rules").toString();
    }

    private Manifests jar(String name, String export, String claims, String uses) throws IOException {
        Path root = Files.createTempDirectory(folder, name);
        Files.writeString(
                Files.createDirectories(root.resolve(Manifests.FOLDER)).resolve("export.yaml"),
                "{apiVersion: apis.kcp.io/v1alpha2, kind: APIExport, metadata: {name: %s}, spec: {permissionClaims: [%s]}}"
                        .formatted(export, claims));
        Files.writeString(
                root.resolve("META-INF/MANIFEST.MF"),
                "Bundle-SymbolicName: " + name + "\nProvide-Capability: " + uses + "\n");
        return Manifests.in(List.of(root));
    }
}
