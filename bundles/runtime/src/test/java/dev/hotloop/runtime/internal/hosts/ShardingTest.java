package dev.hotloop.runtime.internal.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.internal.routing.Share;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShardingTest {
    private static final Set<String> BUNDLES = Set.of("compose", "cluster");
    private static final String EARLY = "2026-01-01T00:00:00Z";
    private static final String LATE = "2026-01-01T00:00:01Z";

    @Test
    void hostsThatJoinedInOneSecondAndEachClaimedABundleLeaveAllToOne() {
        List<Member> members = List.of(standby("a", EARLY, "compose"), standby("b", EARLY, "cluster"));

        assertThat(dueTo("a", members)).isEqualTo(BUNDLES);
        assertThat(dueTo("b", members)).isEmpty();
    }

    @Test
    void ofHostsThatJoinedInOneSecondTheOneAtWorkAlsoGetsWhatNobodyClaims() {
        List<Member> members = List.of(standby("a", EARLY), standby("b", EARLY, "cluster"));

        assertThat(dueTo("a", members)).isEmpty();
        assertThat(dueTo("b", members)).isEqualTo(BUNDLES);
    }

    @Test
    void theSeniorHostGetsWhatAJuniorOneLoadedSooner() {
        List<Member> members = List.of(standby("a", LATE, "compose", "cluster"), standby("b", EARLY));

        assertThat(dueTo("a", members)).isEmpty();
        assertThat(dueTo("b", members)).isEqualTo(BUNDLES);
    }

    private static Member standby(String name, String joined, String... claimed) {
        return new Member(
                name,
                name,
                "1",
                joined,
                Duration.ofSeconds(15),
                false,
                BUNDLES,
                Stream.of(claimed).collect(Collectors.toMap(bundle -> bundle, bundle -> Share.ALL)));
    }

    private static Set<String> dueTo(String host, List<Member> members) {
        return BUNDLES.stream()
                .filter(bundle -> !Sharding.due(host, bundle, members).isEmpty())
                .collect(Collectors.toSet());
    }
}
