package dev.hotloop.suite.schemas;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static dev.hotloop.suite.schemas.DriveTenant.NEW;
import static dev.hotloop.suite.schemas.DriveTenant.OLD;
import static dev.hotloop.suite.schemas.DriveTenant.accepted;
import static dev.hotloop.suite.schemas.UpgradeContract.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Migration;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.schemas.drives.Drives;
import dev.hotloop.suite.schemas.drives.Drives.Alpha;
import dev.hotloop.suite.schemas.drives.Drives.AlphaController;
import dev.hotloop.suite.schemas.drives.Drives.Conversion;
import dev.hotloop.suite.schemas.drives.Drives.First;
import dev.hotloop.suite.schemas.drives.Drives.NoLegacy;
import dev.hotloop.suite.schemas.drives.Drives.Stable;
import dev.hotloop.suite.schemas.drives.Drives.StableController;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * A kind gets a field and then a version of another shape, its objects are migrated, and the old version goes. The steps
 * are those of docs/versions.md, and tenants write throughout.
 */
@Tag("full")
class EvolutionTest {
    private static final String RESOURCE = "drives." + Drives.GROUP;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost()
            .features("base")
            .webhooks()
            // The controller fails on the object that cannot be converted, which would roll it back.
            .setting("hotloop.deployer", "probationSeconds", 0);

    @TempDir
    static Path jars;

    static Path first;
    static Path added;
    static Path converting;
    static Path moved;
    static Path last;

    @TempDir
    Path folder;

    final List<String> said = new CopyOnWriteArrayList<>();
    final List<DriveTenant> tenants = new ArrayList<>();
    Path kubeconfig;
    ControlPlane plane;
    String provider;
    Installer installer;
    Operator operator;

    @BeforeAll
    static void build() throws Exception {
        first = jar("first", First.class);
        added = jar("added", Alpha.class, AlphaController.class);
        converting = jar("converting", Alpha.class, Stable.class, Conversion.class, AlphaController.class);
        moved = jar("moved", Alpha.class, Stable.class, Conversion.class, StableController.class, NoLegacy.class);
        last = jar("last", Stable.class, StableController.class);
    }

    @Test
    void onKcp() throws Exception {
        evolve(
                hotloop.adminKubeconfig(),
                hotloop.unboundWorkspace().path(),
                List.of(
                        hotloop.unboundWorkspace().path(),
                        hotloop.unboundWorkspace().path()));
    }

    /** It has a server of its own, since the installer also writes the CRD of Release. */
    @Test
    void onPlainKubernetes() throws Exception {
        try (Sandbox sandbox =
                Sandbox.in(folder.resolve("sandbox")).backend(Backend.KUBE).start()) {
            evolve(sandbox.plainKubeconfig().orElseThrow(), "root", List.of(""));
        }
    }

    private void evolve(Path admin, String providerPath, List<String> workspaces) throws Exception {
        kubeconfig = admin;
        provider = providerPath;
        try (ControlPlane server = ControlPlane.connect(admin, null)) {
            plane = server;
            installer = new Installer(plane, provider, said::add)
                    .withWebhooks(new WebhookOptions(null, null, Duration.ofMinutes(1)));
            install(first);
            installer.identity(manifests(first), folder.resolve("host.kubeconfig"));
            for (String workspace : workspaces) {
                if (plane.isKcp()) {
                    installer.bind(workspace);
                }
                tenants.add(new DriveTenant(plane, workspace));
            }
            try (Host host = startHost()) {
                operator = new Operator(host.home());
                try {
                    addAField();
                    addAVersion();
                    migrate();
                    removeTheOldVersion();
                } finally {
                    tenants.forEach(DriveTenant::stop);
                }
                tenants.forEach(DriveTenant::finish);
                tenants.forEach(DriveTenant::assertEveryValueIsThere);
            }
            tenants.forEach(EvolutionTest::assertOwnersAreThereWithoutAHost);
        }
    }

    private void addAField() {
        for (DriveTenant tenant : tenants) {
            accepted(() -> tenant.apply(OLD, "resting", "alice", "{size: 500Gi}"));
            accepted(() -> tenant.patch(OLD, "resting", "bob", "{copies: 3}"));
            tenant.startSizer();
        }
        awaitWrites();
        install(added);
        operator.runs("deploy", added);
        for (DriveTenant tenant : tenants) {
            eventually(() -> {
                JsonNode drive = accepted(() -> tenant.patch(OLD, "resting", "carol", "{note: legacy}"));
                assertThat(drive.at("/spec/note").asString("")).isEqualTo("legacy");
                assertThat(drive.at("/status/size").asString("")).isEqualTo("500Gi");
            });
        }
        awaitWrites();
    }

    private void addAVersion() {
        Installer told = installer.withWebhooks(new WebhookOptions(hotloop.webhookUrl(), null, Duration.ZERO));
        assertThatThrownBy(() -> told.install(manifests(converting)))
                .hasMessageContainingAll("no schema was changed", "the jar must be deployed first");
        assertThat(operator.isRefused("deploy", last)).contains("could not read what is served");
        operator.runs("deploy", converting);
        install(converting);
        tenants.forEach(DriveTenant::startScaler);
        awaitWrites();

        operator.runs("deploy", moved);
        // The converter throws on it. Once the validator is registered, that would be refused.
        accepted(() -> tenants.get(0).apply(OLD, "odd", "alice", "{size: huge}"));
        install(moved);
        awaitWrites();
    }

    private void migrate() throws Exception {
        DriveTenant tenant = tenants.get(0);
        eventually(() -> assertThat(tenant.apply(OLD, "late-" + UUID.randomUUID(), "alice", "{size: 1Gi, note: legacy}")
                        .message())
                .contains("No more legacy drives"));
        assertThat(Program.start(
                                folder,
                                Program.HOTLOOP,
                                "migrate",
                                "--kubeconfig",
                                kubeconfig,
                                "--workspace",
                                provider,
                                RESOURCE)
                        .endsWith(1))
                .containsPattern("could not rewrite default/odd.*: the converter fails on it")
                .contains("1 object of " + RESOURCE + " could not be rewritten");
        assertRefused(last, "the version v1alpha1 is dropped", "hotloop migrate " + RESOURCE);

        accepted(() -> tenant.delete(OLD, "odd"));
        accepted(() -> tenant.apply(OLD, "odd", "alice", "{size: 7Gi}"));
        Migration.run(plane, provider, RESOURCE, 2, said::add);
        assertThat(said).anyMatch(line -> line.startsWith(RESOURCE + ": resuming"));
        assertThat(accepted(() -> tenant.get(NEW, "odd"))
                        .at("/spec/capacity/gib")
                        .asInt())
                .isEqualTo(7);
        tenants.forEach(EvolutionTest::assertRestingIsAsItWas);
        awaitWrites();
    }

    private void removeTheOldVersion() {
        assertThat(operator.isRefused("deploy", last)).contains("needs a converter");
        boolean strands = UpgradeContract.isRealKcp(plane);
        if (strands) {
            assertRefused(last, "unless v1alpha1 is served, kcp cannot unbind or delete");
            assertThat(installer.diff(manifests(last)))
                    .filteredOn(line -> line.startsWith("breaking"))
                    .hasSize(1);
        }
        tenants.forEach(DriveTenant::expectOldVersionToGo);
        installer.allowingBreaking(strands).install(manifests(last));
        operator.runs("deploy", last);
        awaitWrites();
        assertThat(installer.diff(manifests(last))).isEmpty();
        for (DriveTenant tenant : tenants) {
            eventually(() -> assertThat(tenant.get(OLD, "resting").status()).isEqualTo(404));
        }
    }

    private static void assertRestingIsAsItWas(DriveTenant tenant) {
        JsonNode drive = accepted(() -> tenant.get(NEW, "resting"));
        assertThat(drive.path("spec")).isEqualTo(yaml("{capacity: {gib: 500}, replicas: 3, note: legacy}"));
        assertThat(drive.path("status")).isEqualTo(yaml("{gib: 500}"));
        assertThat(drive.at("/metadata/generation").asInt()).isEqualTo(3);
    }

    private static void assertOwnersAreThereWithoutAHost(DriveTenant tenant) {
        assertRestingIsAsItWas(tenant);
        assertOnlyOwner(tenant, "resting", "{capacity: {gib: 9999}}", "alice");
        assertOnlyOwner(tenant, "resting", "{replicas: 9999}", "bob");
        assertOnlyOwner(tenant, "resting", "{note: other}", "carol");
        assertOnlyOwner(tenant, "busy", "{capacity: {gib: 9999}}", "sizer");
        assertOnlyOwner(tenant, "busy", "{replicas: 9999}", "scaler");
        assertOnlyOwner(tenant, "busy", "{tier: other}", "scaler");
        accepted(() -> tenant.apply(NEW, "resting", "alice", "{capacity: {gib: 600}}"));
    }

    private static void assertOnlyOwner(DriveTenant tenant, String name, String spec, String owner) {
        assertThat(tenant.apply(NEW, name, "intruder", spec).message())
                .contains("1 conflict: conflict with \"" + owner + "\"");
    }

    private void assertRefused(Path jar, String... reasons) {
        for (Runnable run : List.<Runnable>of(() -> installer.dryRun(manifests(jar), false), () -> install(jar))) {
            assertThatThrownBy(run::run).isInstanceOf(InstallException.class).hasMessageContainingAll(reasons);
        }
    }

    private Host startHost() {
        hotloop.property("hotloop.kubeconfig", folder.resolve("host.kubeconfig").toString())
                .property("hotloop.provider", provider);
        return hotloop.startHost();
    }

    private void install(Path jar) {
        installer.install(manifests(jar));
    }

    private void awaitWrites() {
        tenants.forEach(DriveTenant::awaitWrites);
    }

    private static Manifests manifests(Path jar) {
        return Manifests.in(List.of(jar));
    }

    private static Path jar(String name, Class<?>... classes) throws Exception {
        return GadgetJars.build(jars.resolve(name), "drives", List.of(classes));
    }
}
