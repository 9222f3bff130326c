package dev.hotloop.observability.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.Run;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecorderTest {
    final Recorder recorder = new Recorder(Clock.fixed(Instant.ofEpochSecond(7), ZoneOffset.UTC));

    void ran(String workspace, Run.Outcome outcome) {
        recorder.reconciled(new Run(
                "widget",
                1,
                "1",
                Request.at(workspace, "a"),
                "",
                Instant.EPOCH,
                Duration.ZERO,
                Duration.ZERO,
                outcome,
                "",
                0,
                false));
    }

    void pass(int seconds) {
        IntStream.range(0, seconds).forEach(second -> recorder.secondPassed(List::of));
    }

    @Test
    void theFirstVersionIsNoSwap() {
        recorder.swapped("widget", "1");
        recorder.swapped("widget", "2");

        assertThat(recorder.counters("widget").swaps.sum()).isOne();
        assertThat(recorder.timeline.swaps()).containsExactly(new Timeline.Swap(7000, "widget", "2"));
    }

    @Test
    void aSwapCountsIfRecordingBeganAfterTheFirstVersion() {
        ran("root:a", Run.Outcome.DONE);
        recorder.swapped("widget", "2");

        assertThat(recorder.counters("widget").swaps.sum()).isOne();
    }

    @Test
    void theBusiestWorkspacesAreThoseOfTheLastMinute() {
        IntStream.range(0, 5).forEach(each -> ran("root:early", Run.Outcome.DONE));
        pass(30);
        ran("root:late", Run.Outcome.OUTAGE);
        pass(30);
        assertThat(recorder.workspaces.busiest(8))
                .containsExactly(
                        new WorkspaceLoads.Load("root:early", 5, 0), new WorkspaceLoads.Load("root:late", 1, 1));

        pass(1);
        assertThat(recorder.workspaces.busiest(8)).containsExactly(new WorkspaceLoads.Load("root:late", 1, 1));
    }

    @Test
    void aControllerThatIsGoneIsForgottenButOneThatJustCameIsNot() {
        recorder.queued("gone");
        recorder.secondPassed(() -> {
            recorder.queued("new");
            return List.of();
        });

        assertThat(recorder.counters("gone").adds.sum()).isZero();
        assertThat(recorder.counters("new").adds.sum()).isOne();
    }

    @Test
    void neitherTimeNorServersMakeItGrow() {
        pass(1000);
        IntStream.range(0, 100).forEach(shard -> recorder.requested("GET", "shard-" + shard, 200, Duration.ZERO));

        assertThat(recorder.timeline.samplesAfter(0)).hasSize(Timeline.SAMPLES);
        assertThat(recorder.requests.all()).hasSize(RequestCounters.MAX_HOSTS + 1);
        assertThat(recorder.requests
                        .all()
                        .get(new RequestCounters.Target("GET", "other"))
                        .statuses()
                        .get(200)
                        .sum())
                .isEqualTo(100 - RequestCounters.MAX_HOSTS);
    }

    @Test
    void aDurationOnABoundBelongsToThatBucket() {
        DurationHistogram durations = new DurationHistogram(0.5, 1);
        IntStream.of(0, 500, 501, 1000, 2000).mapToObj(Duration::ofMillis).forEach(durations::add);

        assertThat(durations.counts()).containsExactly(2, 2, 1);
        assertThat(durations.sum()).isBetween(4.0009, 4.0011);
    }
}
