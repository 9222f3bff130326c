package dev.hotloop.sandbox.internal.front;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ExpiringCacheTest {
    private final AtomicLong now = new AtomicLong();
    private final ExpiringCache<String, String> recent = new ExpiringCache<>(Duration.ofNanos(10), now::get);

    @Test
    void anAnswerIsTrustedForOnePeriodHoweverOftenItIsUsed() {
        recent.get("key", key -> Optional.of("yes"));

        now.set(9);
        assertThat(recent.get("key", key -> Optional.empty())).contains("yes");
        now.set(10);
        assertThat(recent.get("key", key -> Optional.empty())).isEmpty();
    }

    @Test
    void absenceIsAskedAboutAgainAtOnce() {
        recent.get("key", key -> Optional.empty());

        assertThat(recent.get("key", key -> Optional.of("yes"))).contains("yes");
    }
}
