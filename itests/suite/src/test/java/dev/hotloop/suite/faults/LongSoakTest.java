package dev.hotloop.suite.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The soak with the real controllers. Takes the system properties {@code soak.seed} and {@code soak.seconds}. */
@Tag("full")
class LongSoakTest {
    /** Longer than the controllers' longest back-off. */
    private static final Duration FOR_A_STEP = Duration.ofMinutes(8);

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost(
                    "compose", "cluster", "marketintents", "guestcontrolplane", "simulator")
            .exports("faults");

    @TempDir
    static Path sharedVolume;

    @Test
    void everythingStaysRightThroughDeckAfterDeck() throws Exception {
        Duration length = Duration.ofSeconds(Long.getLong("soak.seconds", 0));
        long heap = Runtime.getRuntime().maxMemory();
        if (!length.isZero()) {
            SoakPlan.requireCapped(heap);
            assertThat(hotloop.ownsServer())
                    .as("a long soak restarts its server; unset HOTLOOP_SANDBOX_KUBECONFIG")
                    .isTrue();
        }
        assumeTrue(hotloop.ownsServer(), "a server that was given to the tests is not restarted");
        hotloop.install(Gadgets.jar());
        String hostWorkspace = "root:" + hotloop.unique("hosts");
        ClusterLife.configure(hotloop, hostWorkspace)
                .setting("hotloop.guestcontrolplane", "sharedVolume", sharedVolume.toString());
        List<LifeCycle> lives = List.of(
                new ComposeLife(hotloop, boundTo(ComposeLife.EXPORTS)),
                new ClusterLife(hotloop, hostWorkspace, boundTo(ClusterLife.EXPORTS)),
                new RentalLife(hotloop, boundTo(RentalLife.EXPORTS)));

        Soak soak = new Soak(hotloop, SoakPlan.full(heap), lives, Long.getLong("soak.seed", 1));
        soak.warmUp();
        soak.run(length);
    }

    private static Function<String, Workspace> boundTo(List<String> exports) {
        return path -> {
            Workspace workspace = hotloop.workspaceAt(path);
            try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
                new Installer(plane, hotloop.provider().path(), change -> {}).bind(path, exports);
            }
            return workspace.within(FOR_A_STEP);
        };
    }
}
