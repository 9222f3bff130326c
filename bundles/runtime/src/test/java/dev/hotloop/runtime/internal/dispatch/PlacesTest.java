package dev.hotloop.runtime.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.dispatch.Places.Tier;
import org.junit.jupiter.api.Test;

class PlacesTest {
    private static final long SECOND = 1_000_000_000L;

    private long now;
    private int serial;

    @Test
    void byDefaultABurstNeedsFewThreadsAndEachTierLeavesRoomForTheNext() {
        Places places = new Places(0);

        assertThat(fill(places, Tier.QUICK, false)).isEqualTo(32);
        assertThat(32 + fillOverTime(places, Tier.SHARED)).isEqualTo(128);
        assertThat(fillOverTime(places, Tier.UNPROVEN)).isEqualTo(256);
        assertThat(fillOverTime(places, Tier.QUICK)).isEqualTo(128);
    }

    @Test
    void aStatedNumberIsExceededOnlyForIdleWorkspacesAndOnlyAfterASecond() {
        Places places = new Places(8);

        assertThat(fill(places, Tier.SHARED, false)).isEqualTo(6);
        assertThat(fill(places, Tier.QUICK, false)).isEqualTo(2);
        assertThat(places.nextRelease()).hasValue(SECOND);
        assertThat(places.admits(Tier.QUICK, false, SECOND - 1)).isFalse();
        assertThat(places.admits(Tier.QUICK, false, SECOND)).isTrue();
        assertThat(places.admits(Tier.SHARED, false, SECOND)).isFalse();
    }

    @Test
    void aLoneWorkspaceGetsAllWorkersAndNoMore() {
        Places places = new Places(8);

        assertThat(fill(places, Tier.SHARED, true)).isEqualTo(8);
        assertThat(places.admits(Tier.SHARED, true, 100 * SECOND)).isFalse();
    }

    @Test
    void oneWorkerStaysSerialHoweverLongItTakes() {
        assertThat(fillOverTime(new Places(1), Tier.QUICK)).isEqualTo(1);
    }

    @Test
    void aWorkspaceCannotPileUpAbandonedThreads() {
        Places places = new Places(0);
        Places.Place last = null;
        for (int i = 0; i < Places.MOST_ABANDONED; i++) {
            assertThat(places.tierOf("a", Tier.SHARED)).isEqualTo(Tier.SHARED);
            last = places.take("a", 0);
            last.abandon();
        }

        assertThat(places.tierOf("a", Tier.SHARED)).isEqualTo(Tier.FULL);
        last.release();
        assertThat(places.tierOf("a", Tier.SHARED)).isEqualTo(Tier.SHARED);
    }

    @Test
    void aSlowRunCountsUntilAQuickOneOrForTenTimesItsLength() {
        RunTimes times = new RunTimes();
        times.add("a", 2 * SECOND, 0);
        times.add("b", 2 * SECOND, 0);
        times.add("b", SECOND / 2, 0);

        assertThat(times.expire(20 * SECOND, cluster -> false)).isEmpty();
        assertThat(times.tierOf("a")).isEqualTo(Tier.SHARED);
        assertThat(times.expire(21 * SECOND, cluster -> false)).containsExactly("a");
        assertThat(times.tierOf("a")).isEqualTo(Tier.UNPROVEN);
        assertThat(times.tierOf("b")).isEqualTo(Tier.QUICK);
    }

    private int fill(Places places, Tier tier, boolean alone) {
        int started = 0;
        for (; places.admits(tier, alone, now); started++) {
            places.take("c" + serial++, now);
        }
        return started;
    }

    private int fillOverTime(Places places, Tier tier) {
        int started = 0;
        for (int i = 0; i < 100; i++) {
            now += SECOND;
            started += fill(places, tier, false);
        }
        return started;
    }
}
