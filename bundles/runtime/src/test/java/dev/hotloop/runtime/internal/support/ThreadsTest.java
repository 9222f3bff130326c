package dev.hotloop.runtime.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void aPeriodicJobRunsAgainAfterItHasFailed() throws InterruptedException {
        var scheduler = Executors.newSingleThreadScheduledExecutor();
        var runs = new CountDownLatch(2);
        try {
            Threads.repeat(scheduler, Duration.ofMillis(1), () -> {
                runs.countDown();
                throw new NoClassDefFoundError("of a bundle that has gone");
            });

            assertThat(runs.await(30, TimeUnit.SECONDS)).isTrue();
        } finally {
            scheduler.shutdownNow();
        }
    }
}
