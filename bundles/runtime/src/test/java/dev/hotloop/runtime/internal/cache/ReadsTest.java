package dev.hotloop.runtime.internal.cache;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.runtime.ApiException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadsTest {
    private static final int MIB = 1 << 20;

    private final Reads reads = new Reads(4 * MIB, () -> Duration.ZERO);

    @Test
    void aReadThatCanNeverFitSaysSo() {
        Reads.Read read = begin("a", 3 * MIB);

        assertThatThrownBy(() -> read.add(2 * MIB))
                .isInstanceOf(ApiException.Invalid.class)
                .hasMessageContainingAll("The widgets of a", "4 MiB", "label");
    }

    @Test
    void oneWorkspaceLeavesRoomForOthersAndSmallReadsNeedNone() {
        Reads.Read large = begin("a", 4 * MIB);

        assertThatThrownBy(() -> begin("a", MIB)).isInstanceOf(ApiException.Unavailable.class);
        begin("b", 2 * MIB);
        assertThatThrownBy(() -> begin("c", MIB)).isInstanceOf(ApiException.Unavailable.class);
        begin("c", 1000);
        large.close();
        begin("a", 4 * MIB);
    }

    private Reads.Read begin(String cluster, int bytes) {
        Reads.Read read = reads.begin(cluster, "The widgets of " + cluster);
        read.add(bytes);
        return read;
    }
}
