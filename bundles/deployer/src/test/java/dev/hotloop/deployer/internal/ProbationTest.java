package dev.hotloop.deployer.internal;

import static dev.hotloop.runtime.admin.Run.Outcome.CANCELLED;
import static dev.hotloop.runtime.admin.Run.Outcome.DONE;
import static dev.hotloop.runtime.admin.Run.Outcome.ERROR;
import static dev.hotloop.runtime.admin.Run.Outcome.OUTAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.Run;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProbationTest {
    private static final long NEW = 2;

    private final Probation probation = new Probation(NEW, Instant.EPOCH.plusSeconds(60), 3, 50);

    @Test
    void aVersionFailsOnceEnoughObjectsHaveFailedOftenEnough() {
        runs("a", DONE);
        runs("b", DONE);
        runs("c", ERROR, ERROR, ERROR);
        runs("d", ERROR, ERROR);
        assertThat(probation.verdict()).isEmpty();

        runs("d", ERROR);

        assertThat(probation.verdict().orElseThrow()).contains("2 of 4 objects", "(boom)");
    }

    @Test
    void aSuccessEndsAStreakAndOutagesCountNeitherWay() {
        runs("a", ERROR, ERROR, DONE, ERROR, OUTAGE, CANCELLED, ERROR);
        assertThat(probation.verdict()).isEmpty();

        runs("a", ERROR);

        assertThat(probation.verdict()).isPresent();
    }

    @Test
    void newObjectsThoseThatWereFailingAndOtherVersionsDoNotCount() {
        probation.see(run(NEW, "new", ERROR, 0, true));
        probation.see(run(NEW, "failing", ERROR, 1, false));
        for (int i = 0; i < 3; i++) {
            runs("new", ERROR);
            runs("failing", ERROR);
            probation.see(run(1, "old", ERROR, 0, false));
        }

        assertThat(probation.verdict()).isEmpty();
    }

    private void runs(String name, Run.Outcome... outcomes) {
        for (Run.Outcome outcome : outcomes) {
            probation.see(run(NEW, name, outcome, 0, false));
        }
    }

    private static Run run(long bundleId, String name, Run.Outcome outcome, int failuresBefore, boolean created) {
        return new Run(
                "widgets",
                bundleId,
                "1",
                Request.at("root:shop", name),
                "",
                Instant.EPOCH,
                Duration.ZERO,
                Duration.ZERO,
                outcome,
                "boom",
                failuresBefore,
                created);
    }
}
