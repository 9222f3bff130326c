package dev.hotloop.runtime.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.client.EventBacklog.Series;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventBacklogTest {
    private final EventBacklog backlog = new EventBacklog();
    private Instant now = Instant.EPOCH;

    @Test
    void repeatsPastTheRateAreCountedAndSentLater() {
        int writes = 0;
        for (int i = 0; i < 1000; i++) {
            add("a", "same");
            writes += drain().size();
        }
        assertThat(writes).isEqualTo(25);

        now = now.plusSeconds(10);
        assertThat(drain()).extracting(Series::count).containsExactly(975);
    }

    @Test
    void aFloodAboutOneObjectKeepsItsLatestAndSparesTheOthers() {
        add("quiet", "first");
        IntStream.range(0, 10_000).forEach(i -> add("loud", "number " + i));

        assertThat(drain())
                .extracting(series -> series.event().message())
                .hasSize(26)
                .startsWith("first")
                .endsWith("number 9999");
    }

    @Test
    void aWorkspaceHasABoundedBacklogAndRateAndIsThenForgotten() {
        IntStream.range(0, 2000).forEach(i -> add("object" + i, "made"));
        assertThat(drain()).hasSize(100);
        for (int second = 0; second < 80; second++) {
            now = now.plusSeconds(1);
            assertThat(drain()).hasSize(5);
        }

        assertThat(backlog.hasWaiting()).isFalse();
        assertThat(backlog.isSpent(now)).isFalse();
        assertThat(backlog.isSpent(now.plusSeconds(20))).isTrue();
    }

    @Test
    void aFailedEventWaitsWithoutHoldingUpOthersAndKeepsItsCount() {
        add("a", "refused");
        backlog.add(drain().get(0).failed(now));
        add("a", "refused");
        add("a", "other");
        assertThat(drain()).extracting(series -> series.event().message()).containsExactly("other");

        now = now.plusSeconds(1);
        assertThat(drain()).extracting(Series::count).containsExactly(2);
    }

    @Test
    void anyObjectGivesItsEventsAValidName() {
        assertThat(List.of("system:admin", "a.b", ":", "UPPER", "", "x".repeat(253), "x".repeat(199) + ".y"))
                .allSatisfy(name -> assertThat(event(name, "").name())
                        .matches("[a-z0-9][a-z0-9-]*[a-z0-9]")
                        .hasSizeLessThanOrEqualTo(253));
    }

    private void add(String object, String message) {
        backlog.add(Series.of(event(object, message), null, now));
    }

    private static Event event(String object, String message) {
        return new Event("test", new Event.Subject("v1", "Pod", "default", object, ""), "Normal", "Said", message);
    }

    private List<Series> drain() {
        return Stream.generate(() -> backlog.take(now))
                .takeWhile(Objects::nonNull)
                .toList();
    }
}
