package dev.hotloop.runtime.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WavesTest {
    @Test
    void theFirstWaveIsOneWorkspaceOrOnePercent() {
        assertThat(Waves.over(paths(0), false).sizes()).containsExactly(0);
        assertThat(Waves.over(paths(1), false).sizes()).containsExactly(1);
        assertThat(Waves.over(paths(20), false).sizes()).containsExactly(1, 5, 20);
        assertThat(Waves.over(paths(199), false).sizes()).containsExactly(1, 5, 25, 125, 199);
        assertThat(Waves.over(paths(1000), false).sizes()).containsExactly(10, 50, 250, 1000);
        assertThat(Waves.over(paths(1000), true).sizes()).containsExactly(1000);
    }

    @Test
    void hostsAgreeInWhateverOrderTheyLearnOfWorkspaces() {
        List<String> shuffled = new ArrayList<>(paths(300));
        Collections.shuffle(shuffled, new Random(1));

        assertThat(Waves.over(shuffled, false)).isEqualTo(Waves.over(paths(300), false));
    }

    private static List<String> paths(int count) {
        return IntStream.range(0, count).mapToObj(i -> "root:t" + i).toList();
    }
}
