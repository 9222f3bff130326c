package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class WaiterTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final AtomicInteger checks = new AtomicInteger();

    @Test
    void eachChangeOfTheRuntimeDuringACheckCausesAnother() throws Exception {
        AtomicReference<CompletableFuture<Void>> next = new AtomicReference<>();
        Waiter waiter = new Waiter(() -> Optional.of(next.updateAndGet(done -> new CompletableFuture<>())));

        assertThat(waiter.await(LONG, () -> {
                    next.get().complete(null);
                    return clearAtCheck(3);
                }))
                .isEmpty();
    }

    @Test
    void withoutARuntimeAWakeCausesAnotherCheck() throws Exception {
        Waiter waiter = new Waiter(Optional::empty);

        assertThat(waiter.await(LONG, () -> {
                    waiter.wake();
                    return clearAtCheck(2);
                }))
                .isEmpty();
    }

    @Test
    void aStoppedRuntimeCausesNoCheckBeforeTheDeadline() throws Exception {
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        stopped.cancel(false);

        assertThat(new Waiter(() -> Optional.of(stopped)).await(Duration.ofMillis(100), () -> clearAtCheck(3)))
                .contains("not yet");
    }

    @Test
    void theTimeBeginsAgainOnlyWhileThereIsProgress() throws Exception {
        Waiter waiter = new Waiter(Optional::empty);

        assertThat(waiter.await(Duration.ZERO, checks::get, () -> clearAtCheck(5)))
                .isEmpty();
        assertThat(waiter.await(Duration.ZERO, () -> Math.min(checks.get(), 7), () -> clearAtCheck(10)))
                .contains("not yet");
        assertThat(checks).hasValue(8);
    }

    private Optional<String> clearAtCheck(int number) {
        return checks.incrementAndGet() < number ? Optional.of("not yet") : Optional.empty();
    }
}
