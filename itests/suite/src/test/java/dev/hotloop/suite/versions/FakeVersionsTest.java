package dev.hotloop.suite.versions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.Converter;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Registration;
import dev.hotloop.suite.versions.Volumes.NextController;
import dev.hotloop.suite.versions.Volumes.OldController;
import dev.hotloop.suite.versions.Volumes.OldVolume;
import dev.hotloop.suite.versions.Volumes.Volume;
import dev.hotloop.suite.versions.Volumes.VolumeConverter;
import dev.hotloop.testkit.FakeHost;
import dev.hotloop.testkit.RoundTrips;
import dev.hotloop.testkit.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FakeVersionsTest {
    @RegisterExtension
    final FakeHost host = FakeHost.with().converters(new VolumeConverter());

    static class Negating extends VolumeConverter implements Converter<OldVolume, Volume> {
        @Override
        public Volume upgrade(OldVolume volume) {
            return new Volume(volume.metadata(), new Volume.Spec(-1, null), null);
        }
    }

    @Test
    void eachVersionSeesTheOthersWrites(Workspace workspace) {
        host.run(new OldController());
        Volume made = workspace.create(new Volume(Meta.named("a"), new Volume.Spec(1, "gold"), null));

        workspace.patch(workspace.await(OldVolume.class, "a"), "{\"spec\": {\"size\": \"2Gi\"}}");

        workspace.await(made, volume -> {
            assertThat(volume.spec()).isEqualTo(new Volume.Spec(2, "gold"));
            assertThat(volume.status().message()).isEqualTo("has 2Gi");
            assertThat(volume.metadata().generation()).isEqualTo(2);
        });
    }

    @Test
    void aControllerThatMovesToTheNextRecordStillOwnsOnlyItsOwnStatus(Workspace workspace) {
        Volume own = workspace.create(new Volume(Meta.named("own"), new Volume.Spec(1, null), null));
        Volume taken = workspace.create(new Volume(Meta.named("taken"), new Volume.Spec(1, null), null));
        try (Registration old = host.run(new OldController())) {
            host.runUntilIdle();
        }
        workspace.applyStatus(taken, new Volume.Status("mine", null), "another");

        host.run(new NextController());

        workspace.await(own, volume -> assertThat(volume.status()).isEqualTo(new Volume.Status(null, "sda")));
        workspace.await(taken, volume -> assertThat(volume.status()).isEqualTo(new Volume.Status("mine", "sda")));
    }

    @Test
    void roundTripsFindWhatIsLostThrownOrRefused() {
        RoundTrips.of(new VolumeConverter())
                .losing("spec.tier", "status.device")
                .check();

        assertThatThrownBy(RoundTrips.of(new VolumeConverter()).losing("spec.tier")::check)
                .hasMessageContaining("differs in [status.device]");
        assertThatThrownBy(RoundTrips.of(new VolumeConverter()).values("spec.size", "9999999999Gi")::check)
                .hasMessageContaining("throws java.lang.NumberFormatException");
        assertThatThrownBy(RoundTrips.of(new Negating())::check).hasMessageContaining("schema refuses: spec.gibibytes");
    }
}
