package dev.hotloop.runtime.internal.report;

import static dev.hotloop.runtime.internal.report.StallDetectorTest.load;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.admin.Diagnostics.LargeWorkspace;
import dev.hotloop.runtime.admin.Diagnostics.SlowWorkspace;
import dev.hotloop.runtime.internal.cache.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkspaceReportsTest {
    @Test
    void aSlowWorkspaceIsListedOnceAndBeforeThoseThatOnlyWait() {
        var byController = Map.of(
                "one", List.of(load("a", 2, 0, 0), load("b", 0, 50, 0), load("quick", 0, 0, 0)),
                "two", List.of(load("a", 1, 3, 9)));

        assertThat(WorkspaceReports.slowest(byController))
                .containsExactly(
                        new SlowWorkspace("a", "two", ofSeconds(9), ofSeconds(3)),
                        new SlowWorkspace("b", "one", ZERO, ofSeconds(50)));
    }

    @Test
    void onlyTheTopFiveOfAThousandAreNamed() {
        Map<String, Usage> usage = new HashMap<>();
        IntStream.range(0, 1000).forEach(i -> usage.put("c" + i, new Usage(1, i, 0)));
        var loads =
                IntStream.range(0, 1000).mapToObj(i -> load("t" + i, i, 0, 0)).toList();

        assertThat(WorkspaceReports.largest(usage, cluster -> cluster.equals("c998") ? null : "root:" + cluster))
                .extracting(LargeWorkspace::workspace)
                .containsExactly("root:c999", "c998", "root:c997", "root:c996", "root:c995");
        assertThat(WorkspaceReports.slowest(Map.of("one", loads)))
                .extracting(SlowWorkspace::workspace)
                .containsExactly("t999", "t998", "t997", "t996", "t995");
    }
}
