package dev.hotloop.runtime.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Result;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PooledDispatcherTest {
    private static final Dispatcher.Options HASTY =
            new Dispatcher.Options(1, Duration.ofMillis(300), Duration.ofMillis(1), Duration.ofMillis(5));

    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final CountDownLatch never = new CountDownLatch(1);

    @Test
    void aCallPastItsDeadlineIsInterruptedAndRepeated() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        try (Dispatcher<String> dispatcher = new PooledDispatcher<>("deadline", HASTY, key -> {
            if (calls.incrementAndGet() == 1) {
                never.await();
            }
            heard.add(key + " " + calls);
            return Result.done();
        })) {
            dispatcher.add("root:shop", "a");

            assertThat(heard.take()).isEqualTo("a 2");
        }
    }

    @Test
    void aDispatcherWhoseKeyOnlyWaitsForItsTimerHoldsNoThread() throws Exception {
        try (Dispatcher<String> dispatcher = new PooledDispatcher<>("resting", HASTY, key -> {
            heard.add(key);
            return Result.refreshAfter(Duration.ofHours(1));
        })) {
            dispatcher.add("root:shop", "a");
            assertThat(heard.take()).isEqualTo("a");

            awaitNoThreadOf("resting");
        }
    }

    @Test
    void aCallThatHangsAtTheCloseIsStillInterruptedAndNoThreadStays() throws Exception {
        Dispatcher<String> dispatcher = new PooledDispatcher<>("closing", HASTY, key -> {
            heard.add(key);
            never.await();
            return Result.done();
        });
        dispatcher.add("root:shop", "a");
        assertThat(heard.take()).isEqualTo("a");

        dispatcher.close();
        dispatcher.add("root:other", "late");

        awaitNoThreadOf("closing");
        assertThat(heard).doesNotContain("late");
    }

    private static void awaitNoThreadOf(String name) {
        await().atMost(Duration.ofSeconds(50))
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("hotloop-" + name)));
    }
}
