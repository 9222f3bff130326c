package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.DELETES;
import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.FAILED;
import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.GAVE_UP;
import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.HUNG;
import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.SUCCEEDED;
import static dev.hotloop.runtime.internal.dispatch.Verdict.Outcome.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.dispatch.Verdict.Attempt;
import dev.hotloop.runtime.internal.dispatch.Verdict.Outcome;
import dev.hotloop.runtime.internal.queue.Wake;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerdictTest {
    static final Key A = key(0);

    Verdict verdict = new Verdict(1, 3, 10);
    Wake.Type group = Wake.Type.HANDED_OVER;
    long now;
    long state = 1;

    @ParameterizedTest
    @EnumSource(names = {"FAILED", "UNAVAILABLE", "GAVE_UP", "HUNG", "DELETES"})
    void anObjectThatFailsAgainAfterTheOldVersionHandledItFailsTheVersionAmongAnyNumberOfGoodOnes(Outcome outcome) {
        succeed(1000);

        for (int i = 0; i < (outcome == UNAVAILABLE ? 7 : 1); i++) {
            round(A, outcome, SUCCEEDED);
        }
        assertThat(verdict.finding()).isNull();
        assertThat(verdict.hasOpenCases()).isTrue();
        round(A, outcome, SUCCEEDED);

        assertThat(verdict.finding().key()).isEqualTo(A);
        assertThat(verdict.finding().attempt().outcome()).isEqualTo(outcome);
    }

    @Test
    void anObjectIsDueAfterThreeErrorsOrOneThatIsNotRetried() {
        newRuns(A, FAILED);
        newRuns(A, FAILED);
        assertThat(verdict.dueTo(A)).isEqualTo(-1);
        newRuns(A, FAILED);
        newRuns(key(1), GAVE_UP);

        assertThat(verdict.dueTo(A)).isZero();
        assertThat(verdict.dueTo(key(1))).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"FAILED", "UNAVAILABLE", "GAVE_UP", "HUNG"})
    void whatFailsUnderBothVersionsIsExcused(Outcome outcome) {
        for (int i = 0; i < 50; i++) {
            round(key(i % 5), outcome, outcome);
        }

        assertThat(verdict.finding()).isNull();
        assertThat(verdict.hasOpenCases()).isFalse();
        assertThat(verdict.isOpen(A)).isFalse();
        assertThat(verdict.seesOutage()).isEqualTo(outcome == UNAVAILABLE);
    }

    @Test
    void aBadVersionIsFoundWhenTheOutageThatHidItEnds() {
        round(A, UNAVAILABLE, UNAVAILABLE);

        for (int i = 0; i < 8; i++) {
            round(A, FAILED, SUCCEEDED);
        }

        assertThat(verdict.finding()).isNotNull();
    }

    @Test
    void oneNewObjectThatOnlyTheOldVersionHandlesIsNotHiddenByManyOldOnes() {
        succeed(1000);
        group = Wake.Type.CREATED;

        cure(A, FAILED);

        assertThat(verdict.finding()).isNotNull();
    }

    @Test
    void aCureAmongManyObjectsOfItsGroupIsNotEnough() {
        succeed(1000);

        cure(A, FAILED);

        assertThat(verdict.finding()).isNull();
    }

    @Test
    void anOutageThatEndsBetweenTheTwoVersionsRunsProvesNothingHoweverManyObjectsItHit() {
        for (int i = 0; i < 20; i++) {
            failUntilDue(key(i), UNAVAILABLE);
        }
        for (int i = 0; i < 20; i++) {
            oldRuns(key(i), SUCCEEDED);
            newRuns(key(i), SUCCEEDED);
        }

        assertThat(verdict.finding()).isNull();
    }

    @Test
    void besideATenantsOwnFailuresItTakesThreeCures() {
        round(key(9), FAILED, FAILED);

        cure(key(1), FAILED);
        cure(key(2), FAILED);
        assertThat(verdict.finding()).isNull();
        cure(key(3), FAILED);

        assertThat(verdict.finding()).isNotNull();
    }

    @Test
    void anObjectThatWasCorrectedBeforeTheOldVersionRanItProvesNothing() {
        for (int i = 0; i < 10; i++) {
            failUntilDue(A, FAILED);
            state++;
            oldRuns(A, SUCCEEDED);
            newRuns(A, SUCCEEDED);
        }

        assertThat(verdict.finding()).isNull();
    }

    @Test
    void aRunHasNotHungIfTheOldVersionIsAboutAsSlow() {
        newRuns(A, HUNG);
        verdict.earlierVersionRan(A, attempt(SUCCEEDED, Duration.ofSeconds(5)), Set.of());

        assertThat(verdict.isOpen(A)).isFalse();
    }

    @Test
    void aDeleteThatTheOldVersionMakesTooIsAllowed() {
        for (int i = 0; i < 3; i++) {
            newRuns(A, DELETES);
            verdict.earlierVersionRan(A, attempt(SUCCEEDED, Duration.ZERO), Set.of("detail"));
        }

        assertThat(verdict.finding()).isNull();
        assertThat(verdict.earlierDeleted(A, "detail")).isTrue();
        assertThat(verdict.earlierDeleted(A, "another")).isFalse();
    }

    @Test
    void aVersionThatFollowsAnotherBadOneIsComparedWithTheLastGoodOne() {
        verdict = new Verdict(2, 3, 10);

        round(A, FAILED, FAILED);
        assertThat(verdict.dueTo(A)).isOne();
        oldRuns(A, SUCCEEDED);
        round(A, FAILED, SUCCEEDED);

        assertThat(verdict.finding().earlier()).isOne();
    }

    @Test
    void aServerThatFailsEverySecondRequestOfBothVersionsFailsNoVersion() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Supplier<Outcome> server = () -> random.nextBoolean() ? UNAVAILABLE : SUCCEEDED;
            verdict = new Verdict(1, 3, 10);
            for (int i = 0; i < 200; i++) {
                do {
                    newRuns(key(i), server.get());
                    if (verdict.dueTo(key(i)) == 0) {
                        oldRuns(key(i), server.get());
                    }
                } while (verdict.isFailing(key(i)));
            }
            assertThat(verdict.finding()).as("seed %d", seed).isNull();
        }
    }

    @Test
    void thousandsOfOneTenantsOwnFailuresHideNothingInAnotherWorkspace() {
        for (int i = 0; i < 3000; i++) {
            newRuns(key(i), GAVE_UP);
            oldRuns(key(i), GAVE_UP);
        }
        Key elsewhere = new Key("other", "", "object");

        for (int i = 0; i < 8; i++) {
            newRuns(elsewhere, GAVE_UP);
            oldRuns(elsewhere, SUCCEEDED);
        }

        assertThat(verdict.finding().key()).isEqualTo(elsewhere);
        assertThat(verdict.failing()).hasSize(1001);
    }

    @Test
    void aCleanUpThatOnlyTheOldVersionFinishesFailsTheVersion() {
        succeed(1000);
        group = Wake.Type.DELETED;

        failUntilDue(key(1), FAILED);
        verdict.forget(key(1), now);
        assertThat(verdict.finding()).isNull();
        round(A, FAILED, SUCCEEDED);
        verdict.forget(A, now);

        assertThat(verdict.finding().key()).isEqualTo(A);
    }

    @Test
    void twoHangsInARowFailTheVersionEvenOnDifferentObjects() {
        round(key(1), HUNG, SUCCEEDED);
        newRuns(key(9), SUCCEEDED);
        round(key(2), HUNG, SUCCEEDED);
        assertThat(verdict.finding()).isNull();

        round(key(3), HUNG, SUCCEEDED);

        assertThat(verdict.finding().key()).isEqualTo(key(3));
    }

    private void succeed(int objects) {
        for (int i = 1; i <= objects; i++) {
            newRuns(key(i), SUCCEEDED);
        }
    }

    private void cure(Key key, Outcome outcome) {
        round(key, outcome, SUCCEEDED);
        newRuns(key, SUCCEEDED);
    }

    private void round(Key key, Outcome ofNew, Outcome ofOld) {
        failUntilDue(key, ofNew);
        oldRuns(key, ofOld);
    }

    private void failUntilDue(Key key, Outcome outcome) {
        while (verdict.dueTo(key) < 0) {
            newRuns(key, outcome);
        }
    }

    private void newRuns(Key key, Outcome outcome) {
        verdict.newVersionRan(key, group, attempt(outcome, Duration.ofMillis(outcome == HUNG ? 10_000 : 100)));
    }

    private void oldRuns(Key key, Outcome outcome) {
        verdict.earlierVersionRan(key, attempt(outcome, Duration.ofMillis(10)), Set.of());
    }

    private Attempt attempt(Outcome outcome, Duration took) {
        long started = ++now;
        now += took.toNanos();
        return new Attempt(outcome, state, started, now, "detail");
    }

    private static Key key(int number) {
        return new Key("c", "", "object-" + number);
    }
}
