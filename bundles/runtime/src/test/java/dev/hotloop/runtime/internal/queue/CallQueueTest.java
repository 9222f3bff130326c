package dev.hotloop.runtime.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.queue.CallQueue.Call;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallQueueTest {
    private static final int PER_WORKSPACE = 2;
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    private long now;
    private final CallQueue<String> queue = new CallQueue<>(PER_WORKSPACE, DEADLINE, () -> now);

    @Test
    void workspacesTakeTurnsAndEachKeepsToItsLimit() {
        List.of("a1", "a2", "a3", "a1").forEach(key -> queue.add("a", key));
        queue.add("b", "b1");

        List<Call<String>> calls = takeAll();
        assertThat(calls).extracting(Call::key).containsExactly("a1", "b1", "a2");

        queue.finish(calls.get(0), new Next.Rest());
        assertThat(takeAll()).extracting(Call::key).containsExactly("a3");
    }

    @Test
    void aBurstGetsFewThreadsUntilItsCallsTurnOutToHang() {
        IntStream.range(0, 100).forEach(i -> queue.add("w" + i, "key"));

        assertThat(takeAll()).hasSize(PER_WORKSPACE + CallQueue.EXTRA_YOUNG);
        assertThat(queue.nextDueIn()).hasValue(CallQueue.YOUNG_NANOS);

        now += CallQueue.YOUNG_NANOS;
        assertThat(takeAll()).hasSize(PER_WORKSPACE + CallQueue.EXTRA_YOUNG);
    }

    @Test
    void anyNumberOfSlowWorkspacesLeavesRoomForAnother() {
        for (int i = 0; i < 1000; i++) {
            queue.add("slow" + i, "key");
            Call<String> call = queue.take();
            now += CallQueue.YOUNG_NANOS;
            queue.finish(call, new Next.Later(Duration.ofHours(1), Wake.fresh("again")));
        }
        now += Duration.ofHours(1).toNanos();
        assertThat(takeAll()).hasSize(PER_WORKSPACE + CallQueue.EXTRA_CALLS / 2);

        queue.add("quick", "mine");

        assertThat(takeAll()).extracting(Call::key).containsExactly("mine");
    }

    @Test
    void aCallIsOverdueOnceEvenAfterTheCloseAndThenNothingIsDue() {
        queue.add("a", "running");
        Call<String> call = queue.take();
        queue.add("a", "waiting");
        queue.close();
        assertThat(queue.nextDueIn()).hasValue(DEADLINE.toNanos());
        assertThat(queue.overdue()).isEmpty();

        now += DEADLINE.toNanos();

        assertThat(queue.overdue()).containsExactly(call);
        assertThat(queue.overdue()).isEmpty();
        queue.finish(call, new Next.Later(Duration.ZERO, Wake.fresh("again")));
        assertThat(takeAll()).isEmpty();
        assertThat(queue.nextDueIn()).isEmpty();
    }

    private List<Call<String>> takeAll() {
        return Stream.generate(queue::take).takeWhile(Objects::nonNull).toList();
    }
}
