package dev.hotloop.suite.schemas;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Migration;
import dev.hotloop.install.Reply;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What {@code install} does to a kind that a tenant uses, on kcp and on plain Kubernetes. */
abstract class UpgradeContract {
    static final String SIZE = "properties: {size: {type: string, default: 10Gi}}";
    static final String RULE = "x-kubernetes-validations: [{rule: \"self.size != '0'\"}]";

    @TempDir
    Path folder;

    final List<String> said = new ArrayList<>();
    ControlPlane plane;
    String provider = "";
    String tenant = "";
    Installer installer;
    Disks disks;

    /** Changes what is served as an administrator would, and not through the installer. */
    abstract void editByHand(Disks edited);

    /** The names and generations of what the installer writes. */
    abstract List<String> installed();

    @Test
    void aChangeThatHarmsStoredObjectsIsRefusedByNameUnlessItIsAllowed() {
        install(disks);
        create(disks, "large", "{size: 500Gi}");
        create(disks, "small", "{}");

        Disks renamed =
                disks.withSpec("required: [tier], properties: {capacity: {type: string}, tier: {type: string}}");
        assertRefused(renamed, "spec.size is removed (2 objects)", "required field spec.tier (2 objects)");
        assertRefused(
                disks.withSpec("properties: {size: {type: string, default: 10Gi, enum: [10Gi]}}"),
                "spec.size now allows only [\"10Gi\"] (1 object)");
        assertThat(installer.diff(manifests(renamed)))
                .contains(
                        "breaking  disks." + disks.group() + ": spec.size is removed (2 objects)",
                        "harmless  disks." + disks.group() + ": spec.capacity is added");
        assertThat(sizeOf(disks, "large")).isEqualTo("500Gi");

        installer = installer.allowingBreaking(true);
        install(renamed);
        assertThat(said).anyMatch(line -> line.startsWith("warning: ") && line.contains("spec.size is removed"));
        assertThat(installer.diff(manifests(renamed))).isEmpty();
    }

    @Test
    @Tag("full")
    void itsOwnRuleCanGoAndAnAdministratorsCannot() {
        install(disks.withSpec(SIZE + ", " + RULE));
        install(disks);

        editByHand(disks.withSpec(RULE + ", " + SIZE));
        assertRefused(
                disks.withSpec(SIZE + ", description: new"),
                "loses the rule \"self.size != '0'\", which hotloop did not write");
        install(disks.withSpec(SIZE + ", description: new, " + RULE));
    }

    @Test
    @Tag("full")
    void aVersionGoesFreelyWhileUnusedAndItsObjectsSurviveWhenItIsForced() {
        install(disks);
        Disks beta = disks.withVersion("v1beta1");
        boolean strands = isRealKcp(plane);
        eventually(() -> assertThat(installer.diff(manifests(beta)))
                .filteredOn(line -> line.startsWith("breaking"))
                .hasSize(strands ? 1 : 0)
                .allMatch(line -> line.contains("unless v1alpha1 is served, kcp cannot unbind or delete root:")));
        installer.allowingBreaking(strands).install(manifests(beta));
        create(beta, "large", "{size: 500Gi}");

        Disks stable = disks.withVersion("v1");
        assertRefused(stable, "the version v1beta1 is dropped (1 object)");
        installer.allowingBreaking(true).install(manifests(stable));
        eventually(() -> assertThat(sizeOf(stable, "large")).isEqualTo("500Gi"));

        said.clear();
        installer.install(manifests(stable));
        assertThat(said).isEmpty();
        assertThat(installer.diff(manifests(stable))).isEmpty();
        install(stable.withSpec("properties: {size: {type: string, default: 10Gi}, tier: {type: string}}"));
        eventually(() -> assertThat(sizeOf(stable, "large")).isEqualTo("500Gi"));
    }

    @Test
    @Tag("full")
    void aForcedVersionLeavesTheSchemaOnlyAfterAMigrationToTheVersionThatIsStoredNow() {
        String resource = "disks." + disks.group();
        Disks stable = disks.withVersion("v1");
        install(disks);
        create(disks, "large", "{size: 500Gi}");
        installer = installer.allowingBreaking(true);
        install(stable);
        assertThat(said).anyMatch(line -> line.contains("v1alpha1 stays in the schema"));
        Migration.run(plane, provider, resource, 1, said::add);
        assertThat(installer.diff(manifests(stable)))
                .containsExactly("harmless  " + resource + ": the version v1alpha1 is removed");

        install(disks);
        create(disks, "later", "{size: 7Gi}");
        install(stable);
        assertThat(installer.diff(manifests(stable))).as("v1alpha1 stays").isEmpty();

        Migration.run(plane, provider, resource, 1, said::add);
        installer = installer.allowingBreaking(false);
        said.clear();
        install(stable);
        assertThat(said).anyMatch(line -> line.startsWith("updated "));
        eventually(() -> assertThat(List.of(sizeOf(stable, "large"), sizeOf(stable, "later")))
                .containsExactly("500Gi", "7Gi"));
    }

    /** The kube backend has no WorkspaceTypes, and its bindings record no stored versions. */
    static boolean isRealKcp(ControlPlane plane) {
        return plane.request("root", "GET", "/apis/tenancy.kcp.io/v1alpha1/workspacetypes", null)
                .ok();
    }

    Manifests manifests(Disks state) {
        return Manifests.in(List.of(state.jar(folder)));
    }

    void install(Disks state) {
        installer.dryRun(manifests(state), false);
        installer.install(manifests(state));
        if (plane.isKcp()) {
            installer.bind(tenant);
        }
    }

    void assertRefused(Disks state, String... reasons) {
        // A virtual workspace shows a new binding, and its objects, a moment late.
        eventually(() ->
                assertThat(String.join("\n", installer.diff(manifests(state)))).contains(reasons));
        List<String> before = installed();
        for (Runnable run : List.<Runnable>of(
                () -> installer.dryRun(manifests(state), false), () -> installer.install(manifests(state)))) {
            assertThatThrownBy(run::run)
                    .isInstanceOf(InstallException.class)
                    .hasMessageStartingWith("nothing was changed")
                    .hasMessageContainingAll(reasons);
        }
        assertThat(installed()).isEqualTo(before);
    }

    List<String> generations(String collection) {
        return plane.request(provider, "GET", collection, null)
                .body()
                .path("items")
                .valueStream()
                .map(item -> item.at("/metadata/name") + " " + item.at("/metadata/generation"))
                .toList();
    }

    static JsonNode yaml(String text) {
        return Yaml.read(text, "the test").get(0);
    }

    private void create(Disks state, String name, String spec) {
        JsonNode disk = yaml("{apiVersion: %s/%s, kind: Disk, metadata: {name: %s}, spec: %s}"
                .formatted(state.group(), state.version(), name, spec));
        eventually(() -> {
            Reply reply = plane.request(tenant, "POST", state.path(), disk);
            assertThat(reply.status()).as(reply.message()).isIn(201, 409);
        });
    }

    private String sizeOf(Disks state, String name) {
        return plane.request(tenant, "GET", state.path() + "/" + name, null)
                .body()
                .at("/spec/size")
                .asString("");
    }
}
