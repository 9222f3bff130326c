package dev.hotloop.suite.versions;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.versions.Volumes.NextController;
import dev.hotloop.suite.versions.Volumes.OldController;
import dev.hotloop.suite.versions.Volumes.OldVolume;
import dev.hotloop.suite.versions.Volumes.Volume;
import dev.hotloop.suite.versions.Volumes.VolumeConverter;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.wiring.BundleWiring;

/** A real server that calls a bundle's converter. */
@Tag("full")
class ConversionTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").webhooks();

    Workspace workspace;
    Host host;

    @Test
    void valuesSurviveTenantsAndControllersOfEitherVersion(@TempDir Path folder) throws Exception {
        Path old = jar(folder.resolve("old"), OldController.class);
        Path next = jar(folder.resolve("next"), NextController.class);
        hotloop.install(old);
        workspace = hotloop.workspace();
        host = hotloop.startHost();
        new Operator(host.home()).runs("deploy", old);

        appliesThroughBothVersionsKeepEveryValue();
        aManagerOfOneOptionalFieldKeepsAndDropsIt();
        anObjectThatTheConverterThrowsOnFailsAlone();
        theControllerMovesToTheNextRecordAndMissesNothing(next);
        aStoppedBundleStillConverts();
    }

    @Test
    void oneTenantsObjectThatWouldFailAllListsStopsTheChangeOfTheStoredVersion(@TempDir Path folder) throws Exception {
        Path first = GadgetJars.build(folder.resolve("first"), "volumes", List.of(OldVolume.class));
        Manifests next = Manifests.in(List.of(jar(folder.resolve("next"), OldController.class)));
        Workspace tenant = hotloop.unboundWorkspace();
        try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
            Installer installer =
                    new Installer(plane, hotloop.unboundWorkspace().path(), line -> {});
            installer.install(Manifests.in(List.of(first)));
            installer.bind(tenant.path());
            Installer told = installer.withWebhooks(new WebhookOptions(hotloop.webhookUrl(), null, Duration.ZERO));
            assertThat(told.diff(next)).noneMatch(line -> line.startsWith("breaking"));

            Meta marked = Meta.named("marked").withAnnotation("hotloop.dev/kept", "too-large");
            eventually(() -> tenant.apply(new OldVolume(marked, new OldVolume.Spec("1Gi"), null), "team"));

            eventually(() -> assertThat(told.diff(next).get(0))
                    .startsWith("breaking")
                    .contains("no list in v1 would work", "marked in " + tenant.cluster()));
        }
    }

    @Test
    void aValidatorDoesNotMoveToAnotherVersionInOneStep(@TempDir Path folder) throws Exception {
        Path first = GadgetJars.build(
                folder.resolve("first"), "volumes", List.of(OldVolume.class, Volumes.OldValidator.class));
        Manifests next = Manifests.in(List.of(jar(folder.resolve("next"), Volumes.NextValidator.class)));
        try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
            Installer installer = new Installer(
                            plane, hotloop.unboundWorkspace().path(), line -> {})
                    .withWebhooks(new WebhookOptions(hotloop.webhookUrl(), null, Duration.ZERO));
            installer.install(Manifests.in(List.of(first)));

            assertThatThrownBy(() -> installer.install(next))
                    .hasMessageContainingAll("nothing was changed", "writes would go unchecked", "a jar that has both");
        }
    }

    private static Path jar(Path folder, Class<?> controller) throws Exception {
        return GadgetJars.build(
                folder, "volumes", List.of(OldVolume.class, Volume.class, VolumeConverter.class, controller));
    }

    private void appliesThroughBothVersionsKeepEveryValue() {
        Volume volume = workspace.apply(new Volume(Meta.named("a"), new Volume.Spec(1, "gold"), null), "platform");
        workspace.apply(new OldVolume(Meta.named("a"), new OldVolume.Spec("2Gi"), null), "team");
        OldVolume old = workspace.apply(new OldVolume(Meta.named("a"), new OldVolume.Spec("03Gi"), null), "team");
        workspace.await(volume, live -> {
            assertThat(live.spec()).isEqualTo(new Volume.Spec(3, "gold"));
            assertThat(live.status()).isEqualTo(new Volume.Status("has 03Gi", null));
        });

        workspace.edit(old, live -> new OldVolume(live.metadata(), new OldVolume.Spec("4Gi"), live.status()));
        assertThat(workspace.get(Volume.class, "a").orElseThrow().spec()).isEqualTo(new Volume.Spec(4, "gold"));

        // The server converts the object without its spec when a manager changes versions.
        workspace.apply(new OldVolume(Meta.named("b"), new OldVolume.Spec("1Gi"), null), "team");
        Volume moved = workspace.apply(new Volume(Meta.named("b"), new Volume.Spec(5, "slow"), null), "team");
        assertThat(moved.spec()).isEqualTo(new Volume.Spec(5, "slow"));
        assertThat(moved.metadata().annotations()).doesNotContainKey("hotloop.dev/unconverted");
    }

    /** The server converts that field alone, without the size that the converter parses. */
    private void aManagerOfOneOptionalFieldKeepsAndDropsIt() {
        Volume volume = workspace.apply(new Volume(Meta.named("a"), new Volume.Spec(4, "gold"), null), "platform");
        for (String zone : Arrays.asList("east", "east", "west", null)) {
            workspace.apply(new OldVolume(Meta.named("a"), new OldVolume.Spec(null, zone), null), "placer");

            assertThat(workspace.await(Volume.class, volume.name()).spec()).isEqualTo(new Volume.Spec(4, "gold", zone));
        }
    }

    private void anObjectThatTheConverterThrowsOnFailsAlone() {
        OldVolume huge = workspace.create(new OldVolume(Meta.named("huge"), new OldVolume.Spec("9999999999Gi"), null));

        workspace.await(huge, live -> assertThat(live.status()).isEqualTo(new OldVolume.Status("has 9999999999Gi")));
        workspace.awaitList(
                Volume.class, all -> assertThat(all).map(Volume::name).containsExactly("a", "b", "huge"));
    }

    private void theControllerMovesToTheNextRecordAndMissesNothing(Path next) {
        WeakReference<ClassLoader> replaced =
                new WeakReference<>(Stream.of(host.context().getBundles())
                        .filter(bundle -> "volumes".equals(bundle.getSymbolicName()))
                        .findAny()
                        .orElseThrow()
                        .adapt(BundleWiring.class)
                        .getClassLoader());
        host.disable("volumes");
        workspace.delete(workspace.await(Volume.class, "b"));
        workspace.awaitGone(OldVolume.class, "b");

        host.redeploy("volumes", next);
        host.enable("volumes");

        workspace.await(Volume.class, "a", live -> assertThat(live.status()).isEqualTo(new Volume.Status(null, "sda")));
        workspace.awaitList(
                Volume.class,
                all -> assertThat(all)
                        .filteredOn(volume -> volume.name().startsWith("after-b-"))
                        .map(Volume::spec)
                        .containsExactly(new Volume.Spec(5, "slow")));
        eventually(
                () -> assertThat(host.runs().toString()).contains("huge has the annotation hotloop.dev/unconverted"));
        workspace.patch(workspace.await(OldVolume.class, "huge"), "{\"spec\": {\"size\": \"9Gi\"}}");
        workspace.await(
                Volume.class, "huge", live -> assertThat(live.status()).isEqualTo(new Volume.Status(null, "sda")));
        eventually(() -> {
            System.gc();
            assertThat(replaced.get()).isNull();
        });
    }

    private void aStoppedBundleStillConverts() {
        host.stop("volumes");

        workspace.create(new OldVolume(Meta.named("c"), new OldVolume.Spec("7Gi"), null));

        assertThat(workspace.get(Volume.class, "c").orElseThrow().spec().gibibytes())
                .isEqualTo(7);
    }
}
