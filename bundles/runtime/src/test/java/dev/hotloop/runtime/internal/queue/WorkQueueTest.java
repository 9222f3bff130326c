package dev.hotloop.runtime.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.cache.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private static final String ROUTE = "code";
    private static final Key KEY = new Key("a", "", "one");
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private long now;
    private final WorkQueue<String> queue = new WorkQueue<>(cluster -> ROUTE, () -> now, () -> {});

    @Test
    void aFloodInOneWorkspaceDelaysAnotherByOneRun() {
        IntStream.range(0, 3000).forEach(i -> queue.add(new Key("flood", "", "n" + i), Wake.fresh("created")));
        queue.add(KEY, Wake.fresh("changed"));

        assertThat(runAll().indexOf(KEY)).isEqualTo(1);
    }

    @Test
    void aChangeGoesBeforeAReplayEvenOfTheSameKey() {
        IntStream.range(0, 100).forEach(i -> queue.add(new Key("a", "", "n" + i), Wake.replay("listed")));
        queue.add(KEY, Wake.replay("listed"));
        queue.add(KEY, Wake.fresh("changed"));

        WorkQueue.Item first = queue.take(ROUTE);

        assertThat(first.key()).isEqualTo(KEY);
        assertThat(first.wake().cause()).isEqualTo("changed");
        assertThat(queue.queued()).isEqualTo(100);
    }

    @Test
    void aStreamOfChangesCannotStarveAReplay() {
        queue.add(KEY, Wake.replay("listed"));
        IntStream.range(0, 100).forEach(i -> queue.add(new Key("a", "", "n" + i), Wake.fresh("changed")));

        assertThat(runAll().indexOf(KEY)).isEqualTo(7);
    }

    @Test
    void anEventEndsABackOffButTheEchoOfTheFailedRunDoesNot() {
        fail(new Next.Retry(MINUTE, Duration.ZERO, Set.of(7L)));

        queue.add(KEY, new Wake("changed", true, 7));
        assertThat(queue.has(ROUTE)).isFalse();

        queue.add(KEY, new Wake("changed", true, 8));
        assertThat(queue.take(ROUTE).failures()).isEqualTo(1);
    }

    @Test
    void theLateEchoOfAnEarlierFailedRunDoesNotEndABackOff() {
        for (long stamp = 1; stamp <= 3; stamp++) {
            queue.add(KEY, Wake.fresh("changed"));
            queue.take(ROUTE);
            if (stamp == 3) {
                queue.add(KEY, new Wake("changed", true, 1));
            }
            queue.finish(KEY, new Next.Retry(MINUTE, Duration.ZERO, Set.of(stamp)));
        }
        queue.add(KEY, new Wake("changed", true, 2));

        assertThat(queue.queued()).isZero();
    }

    @Test
    void anEchoThatArrivesDuringTheFailedRunDoesNotEndItsBackOff() {
        queue.add(KEY, Wake.fresh("created"));
        queue.take(ROUTE);
        queue.add(KEY, new Wake("changed", true, 7));
        queue.finish(KEY, new Next.Retry(MINUTE, Duration.ZERO, Set.of(7L)));

        assertThat(queue.status(KEY).dueIn()).isEqualTo(MINUTE);
    }

    @Test
    void noEventShortensAPauseThatTheServerAskedFor() {
        fail(new Next.Retry(MINUTE, Duration.ofSeconds(5), Set.of()));
        queue.add(KEY, Wake.fresh("changed"));

        pass(Duration.ofMillis(4999));
        assertThat(queue.has(ROUTE)).isFalse();
        pass(Duration.ofMillis(1));
        assertThat(queue.take(ROUTE).wake().cause()).isEqualTo("changed");
    }

    @Test
    void aDelayOfCenturiesDoesNotOverflowIntoNow() {
        queue.add(KEY, Wake.fresh("created"));
        queue.take(ROUTE);
        queue.finish(KEY, new Next.Later(Duration.ofSeconds(Long.MAX_VALUE), Wake.replay("refresh")));

        pass(Duration.ofDays(365));

        assertThat(queue.has(ROUTE)).isFalse();
    }

    private void fail(Next.Retry retry) {
        queue.add(KEY, Wake.fresh("created"));
        queue.take(ROUTE);
        queue.finish(KEY, retry);
    }

    private void pass(Duration time) {
        now += time.toNanos();
        queue.fireTimers();
    }

    private List<Key> runAll() {
        List<Key> order = new ArrayList<>();
        for (WorkQueue.Item item = queue.take(ROUTE); item != null; item = queue.take(ROUTE)) {
            order.add(item.key());
            queue.finish(item.key(), new Next.Rest());
        }
        return order;
    }
}
