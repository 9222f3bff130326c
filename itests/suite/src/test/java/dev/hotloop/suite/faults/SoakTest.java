package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.Kind;
import dev.hotloop.suite.faults.gadgets.Bug;
import dev.hotloop.suite.faults.gadgets.Gadget;
import dev.hotloop.suite.faults.gadgets.GadgetController;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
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

/** The short form of the soak, and the proofs that its checks can fail. Takes the system property {@code soak.seed}. */
@Tag("full")
class SoakTest {
    private static final long SEED = Long.getLong("soak.seed", 1);

    /** Shorter than {@code reconcileSeconds}, so that a hanging reconcile outlasts it. */
    private static final Duration PATIENCE = Duration.ofSeconds(100);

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
        Soak soak = new Soak(hotloop, SoakPlan.brief(PATIENCE), List.of(), SEED);
        soak.warmUp();
        soak.run(Duration.ZERO);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "ONE_WORKER")
    void theCheckerNamesAPlantedBug(Bug bug) {
        Soak soak = planted(bug, 0, PATIENCE);
        soak.tenants.get(0).change("g0", "changed", bug == Bug.KEEPS_FINALIZER || bug == Bug.REVIVES);
        if (bug == Bug.LEAKS) {
            soak.hosts.redeployGadgets();
        }

        Set<String> expected = switch (bug) {
            case IGNORES_CHANGES -> Set.of("wrong", "children");
            case RUNS_TWICE -> Set.of("overlap");
            case KEEPS_FINALIZER -> Set.of("stuck");
            case REVIVES -> Set.of("revived");
            case LEAKS -> Set.of("threads", "sockets", "loaders", "heap");
            case ONE_WORKER -> throw new IllegalArgumentException("It shows only beside a hanging tenant.");
        };
        await().untilAsserted(() -> assertThat(kinds(soak.findings())).containsAll(expected));
    }

    @Test
    void aQuietTenantsWrongResultEndsTheRunWithinTheDeck() {
        Soak soak = planted(Bug.RUNS_TWICE, 0, Duration.ofSeconds(20));
        soak.traffic.start();

        assertThatThrownBy(soak.traffic::stop).hasMessageContainingAll("a quiet tenant's change", "overlap: ");
    }

    @Test
    void aQuietTenantThatWaitsForAHangingOneEndsTheRun() {
        Soak soak = planted(Bug.ONE_WORKER, 1, Duration.ofSeconds(20));
        soak.traffic.start();
        try {
            assertThatThrownBy(soak.hostile::hang).hasMessageContaining("a quiet tenant");
        } finally {
            soak.traffic.abort();
        }
    }

    @Test
    void whatALifeCycleLeavesBehindIsNamed(Workspace workspace) {
        record Untidy(List<Workspace> workspaces, List<Kind<?>> kinds, List<Runnable> steps) implements LifeCycle {}
        workspace.create(Gadget.of("stray", ""));

        assertThat(new Untidy(List.of(workspace), List.of(Gadgets.KIND), List.of()).leftovers())
                .containsExactly("left: Gadget stray in " + workspace);
    }

    @Test
    void theLongFormNeedsAHeapThatTheHugeTenantWouldOverflow() {
        long heap = 256L << 20;
        SoakPlan plan = SoakPlan.full(heap);

        assertThat(plan.hugeBytes() * plan.hosts()).isGreaterThan(heap);
        assertThatThrownBy(() -> SoakPlan.requireCapped(4 * heap)).hasMessageContaining("-Xmx256m");
    }

    private static Soak planted(Bug bug, int hostile, Duration patience) {
        Soak soak = new Soak(hotloop, SoakPlan.smallest(hostile, patience), List.of(), SEED);
        soak.warmUp();
        soak.hosts.redeploy("gadgets", Gadgets.jar(bug));
        return soak;
    }

    private static List<String> kinds(List<String> findings) {
        return findings.stream().map(finding -> finding.split(":", 2)[0]).toList();
    }
}
