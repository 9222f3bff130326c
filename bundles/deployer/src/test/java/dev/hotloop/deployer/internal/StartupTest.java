package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.Readiness.Phase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StartupTest {
    @Test
    void aWaitThatTheRunningVersionSharesIsNoObstacle() {
        assertThat(Startup.controllerObstacle(in(Phase.READY, Phase.WAITING_WITH_OTHERS), 2, true))
                .isEmpty();
        assertThat(Startup.controllerObstacle(in(Phase.READY, Phase.WAITING), 2, true))
                .contains("its controller widgets still waits: why.");
    }

    @Test
    void aRejectedControllerEndsTheWaitEvenWhileOthersActivate() {
        assertThatThrownBy(() -> Startup.controllerObstacle(in(Phase.WAITING, Phase.REJECTED), 3, true))
                .isInstanceOf(DeployException.class)
                .hasMessage("its controller widgets cannot be registered: why.");
    }

    @Test
    void everyPublishedControllerIsAwaitedAndASuccessorNeedsOne() {
        assertThat(Startup.controllerObstacle(in(Phase.READY), 2, false).orElseThrow())
                .contains("has not returned");
        assertThat(Startup.controllerObstacle(in(), 0, true)).contains("it has no controllers");
        assertThat(Startup.controllerObstacle(in(), 0, false)).isEmpty();
    }

    private static List<Readiness> in(Phase... phases) {
        return Stream.of(phases)
                .map(phase -> new Readiness("widgets", "test.shop", 2, phase, "why."))
                .toList();
    }
}
