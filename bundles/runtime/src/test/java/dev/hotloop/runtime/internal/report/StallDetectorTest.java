package dev.hotloop.runtime.internal.report;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.admin.Diagnostics.Stall;
import dev.hotloop.runtime.internal.dispatch.Scheduler.Load;
import dev.hotloop.runtime.internal.dispatch.Scheduler.WorkspaceLoad;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
    static final Duration DEADLINE = ofSeconds(120);

    final StallDetector detector = new StallDetector("c");
    long successes;

    @BeforeEach
    void idleAtFirst() {
        assertThat(at(0)).isEmpty();
    }

    static WorkspaceLoad load(String path, int running, int waiting, int last) {
        return new WorkspaceLoad(path, path, ofSeconds(running), ofSeconds(waiting), ofSeconds(last));
    }

    static WorkspaceLoad hanging(String path) {
        return load(path, 30, 0, 0);
    }

    static WorkspaceLoad idle(String path) {
        return load(path, 0, 0, 0);
    }

    /** One key is always queued, as a held one would be, and one has failed. */
    Optional<Stall> at(int second, WorkspaceLoad... loads) {
        List<Duration> running = List.of(loads).stream()
                .map(WorkspaceLoad::oldestRunning)
                .filter(age -> !age.isZero())
                .toList();
        return detector.sample(
                ofSeconds(second).toNanos(), DEADLINE, successes, new Load(1, 1, running), () -> List.of(loads));
    }

    @Test
    void allTenantsHangingIsAStallEverywhereWithAFewExamples() {
        WorkspaceLoad[] all =
                IntStream.range(10, 30).mapToObj(i -> hanging("t" + i)).toArray(WorkspaceLoad[]::new);

        assertThat(at(29, load("t10", 29, 0, 0), load("t11", 29, 0, 0))).isEmpty();
        assertThat(at(30, all)).contains(new Stall("c", true, 20, List.of("t10", "t11", "t12", "t13", "t14")));
    }

    @Test
    void theOnlyTenantIsNotEverywhere() {
        assertThat(at(30, hanging("a"))).contains(new Stall("c", false, 1, List.of("a")));
    }

    @Test
    void tenantsThatHangWhileAsManyAreIdleAreNotEverywhere() {
        assertThat(at(30, hanging("a"), hanging("b"), idle("c"), idle("d")))
                .contains(new Stall("c", false, 2, List.of("a", "b")));
    }

    @Test
    void oneSuccessEndsAStallEverywhere() {
        assertThat(at(30, hanging("a"), hanging("b"), idle("c")).orElseThrow().everywhere())
                .isTrue();
        successes++;
        assertThat(at(31, hanging("a"), hanging("b"), idle("c"))).contains(new Stall("c", false, 2, List.of("a", "b")));
    }

    @Test
    void aTenantThatGetsNoWorkerMakesItEverywhere() {
        assertThat(at(30, hanging("a"), load("b", 0, 30, 0), idle("c"), idle("d"), idle("e")))
                .contains(new Stall("c", true, 2, List.of("a", "b")));
    }

    @Test
    void theBackOffAndTheRetryAfterATimeOutAreStillStalled() {
        Stall stall = new Stall("c", true, 2, List.of("a", "b"));

        assertThat(at(30, hanging("a"), hanging("b"))).contains(stall);
        assertThat(at(121, load("a", 0, 0, 120), load("b", 0, 0, 120))).contains(stall);
        assertThat(at(122, load("a", 1, 0, 120), load("b", 1, 0, 120))).contains(stall);
    }

    @Test
    void aLongQueueThatMovesIsNoStall() {
        successes++;
        assertThat(at(300, load("a", 1, 200, 1), load("b", 1, 200, 1))).isEmpty();
    }

    @Test
    void theTimeForWhichKeysWereHeldDoesNotCount() {
        assertThat(at(600, idle("a"), idle("b"))).isEmpty();
        assertThat(at(601, load("a", 1, 600, 0), load("b", 0, 600, 0))).isEmpty();
    }

    @Test
    void workspacesAreNotReadWhileAllIsWell() {
        Load busy = new Load(100, 0, List.of(ofSeconds(1)));

        assertThat(detector.sample(ofSeconds(100).toNanos(), DEADLINE, 7, busy, () -> {
                    throw new AssertionError();
                }))
                .isEmpty();
    }
}
