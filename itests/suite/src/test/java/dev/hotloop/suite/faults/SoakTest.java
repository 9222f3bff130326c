package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hotloop.suite.faults.gadgets.Bug;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Hotloop;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes the system properties {@code soak.seed} and {@code soak.seconds}. */
class SoakTest {
    private static final long SEED = Long.getLong("soak.seed", 1);

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("faults");

    @BeforeAll
    static void install() {
        hotloop.install(Gadgets.jar());
    }

    @AfterEach
    void endPlantedLeaks() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(GadgetController.LEAKED))
                .forEach(Thread::interrupt);
    }

    @Test
    void everythingEndsRightAfterOneOfEachDisturbance() throws Exception {
        soak(4, Duration.ZERO, false);
    }

    @Test
    @Tag("full")
    void everythingEndsRightInTwentyWorkspacesThoughTheServerRestartsToo() throws Exception {
        assumeTrue(hotloop.ownsServer(), "a server that was given to the tests is not restarted");
        soak(20, Duration.ofSeconds(Long.getLong("soak.seconds", 0)), true);
    }

    @ParameterizedTest
    @EnumSource
    void theCheckerNamesAPlantedBug(Bug bug) {
        Soak soak = new Soak(hotloop, hotloop.workspaces(1), Gadgets.jar(), SEED);
        soak.warmUp();
        soak.redeploy(Gadgets.jar(bug));
        soak.tenants.get(0).change("g0", "changed", bug == Bug.KEEPS_FINALIZER || bug == Bug.REVIVES);
        if (bug == Bug.LEAKS) {
            soak.redeploy(Gadgets.jar());
        }

        Set<String> expected = switch (bug) {
            case IGNORES_CHANGES -> Set.of("wrong", "children");
            case RUNS_TWICE -> Set.of("overlap");
            case KEEPS_FINALIZER -> Set.of("stuck");
            case REVIVES -> Set.of("revived");
            case LEAKS -> Set.of("threads", "sockets", "loaders", "heap");
        };
        await().untilAsserted(() ->
                assertThat(kinds(soak.findings(Duration.ofSeconds(1)))).containsAll(expected));
    }

    private static List<String> kinds(List<String> findings) {
        return findings.stream().map(finding -> finding.split(":", 2)[0]).toList();
    }

    private static void soak(int workspaces, Duration atLeast, boolean restartServer) throws Exception {
        Soak soak = new Soak(hotloop, hotloop.workspaces(workspaces), Gadgets.jar(), SEED);
        soak.warmUp();
        soak.run(atLeast, restartServer);

        List<String> findings = soak.findings(Duration.ofMinutes(2));
        System.out.println(soak.report());
        assertThat(findings).isEmpty();
    }
}
