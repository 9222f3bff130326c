package dev.hotloop.deployer.internal;

import static dev.hotloop.deployer.internal.Probation.Stage.RUNNING;
import static dev.hotloop.deployer.internal.Probation.Stage.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ProbationTest {
    static final String A = "a".repeat(64);
    static final String B = "b".repeat(64);
    static final String C = "c".repeat(64);

    final Probation begun = Probation.beginning(List.of(A), true, 0);

    @Test
    void aVersionSurvivesTwoKillsButNotAThird() {
        Probation twice = begun.afterRestart().at(RUNNING).afterRestart();

        assertThat(twice.hasCrashed()).isFalse();
        assertThat(twice.at(RUNNING).afterRestart().hasCrashed()).isTrue();
    }

    @Test
    void aSecondEndBeforeTheVersionHasGotThroughItsObjectsIsEnough() {
        assertThat(begun.afterRestart().hasCrashed()).isFalse();
        assertThat(begun.afterRestart().afterRestart().hasCrashed()).isTrue();
    }

    @Test
    void orderlyStopsDoNotCount() {
        Probation probation = begun;
        for (int i = 0; i < 10; i++) {
            probation = probation.at(STOPPED).afterRestart();
        }

        assertThat(probation.strikes()).isZero();
    }

    @Test
    void theEndOfACanaryLeavesTheMainVersionOnItsOwnProbation() {
        Decision main = Decision.none("test.shop").deploying(A).deploying(B).with(begun);
        Decision canary = main.withCanary(new Decision.Canary(C, List.of("root:beta")));

        assertThat(canary.with(Probation.beginning(List.of(B, A), true, 5)).withoutCanary(0))
                .isEqualTo(main);
        assertThat(canary.withoutCanary(0)).isEqualTo(main.with(null));
        assertThat(main.withoutCanary(9)).isEqualTo(main);
    }

    @Test
    void aRollbackResumesTheProbationOfTheVersionThatComesBack() {
        Decision three = Decision.none("test.shop").deploying(A).deploying(B).deploying(C);

        assertThat(three.backTo(List.of(B, A), 7))
                .isEqualTo(three.rolledBack().with(Probation.beginning(List.of(A), true, 7)));
        assertThat(three.backTo(List.of(A), 7)).isEqualTo(three.rolledBack().rolledBack());
        assertThat(three.backTo(List.of(Probation.UNDEPLOYED), 7).isEmpty()).isTrue();
    }
}
