package dev.hotloop.runtime.internal.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.internal.routing.Share;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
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

    @Test
    void whateverTheScopesEachWorkspaceIsDueToOneHostThatServesItAndHasTheBestJars() {
        List<String> scopes = List.of("*", "", "root:a", "root:a,root:b", "root:a*", "root:*", "*:b", "root:a:*,org:c");
        List<String> paths = List.of("root", "root:a", "root:ab", "root:b", "root:a:b", "root:a:c", "org:b", "org:c");
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            List<Member> members = new ArrayList<>();
            for (int host = random.nextInt(4); host >= 0; host--) {
                boolean spare = random.nextInt(4) == 0;
                Offer offer = new Offer(
                        trial % 2 == 0,
                        Workspaces.matching(scopes.get(random.nextInt(scopes.size()))),
                        spare ? Set.of() : BUNDLES,
                        spare ? BUNDLES : Set.of());
                members.add(member("host" + random.nextInt(), offer, Map.of()));
            }
            List<Member> claiming = members.stream()
                    .map(me -> member(me.name(), me.offer(), Map.of("compose", Sharding.due(me, "compose", members))))
                    .toList();
            assertThat(claiming)
                    .allMatch(me ->
                            Member.of(me.toLease("group", "", Instant.EPOCH)).sameState(me));
            for (String path : paths) {
                List<Member> willing = claiming.stream()
                        .filter(member -> member.offer().scope().test(path))
                        .toList();
                boolean onlySpares = willing.stream()
                        .allMatch(member -> member.offer().eligible().isEmpty());
                assertThat(claiming)
                        .filteredOn(member -> member.claim("compose").test(path))
                        .hasSize(Math.min(1, willing.size()))
                        .allMatch(member -> willing.contains(member)
                                && member.offer().eligible().isEmpty() == onlySpares);
            }
        }
    }

    @Test
    void aLeaseThatNamesNoScopeStandsForAllWorkspaces() {
        String state = "{\"format\":1,\"sharded\":true,\"able\":[\"compose\"],\"claims\":{\"compose\":\"ff\"}}";
        var lease = Json.object();
        lease.putObject("metadata").putObject("annotations").put("hotloop.dev/state", state);

        Member member = Member.of(lease);

        assertThat(member.offer()).isEqualTo(new Offer(true, Workspaces.ALL, Set.of("compose"), Set.of()));
        assertThat(member.claim("compose").buckets()).isEqualTo(255);
    }

    @Test
    void aShardedHostCachesItsSharesUnlessAnotherHostMayMakeItStandBy() {
        List<Share> inUse = List.of(new Share(BigInteger.ONE), new Share(BigInteger.TWO));
        Member sharded = member("a", new Offer(true, Workspaces.ALL, BUNDLES, Set.of()), Map.of());
        Member leaving = member("b", Offer.NOTHING, Map.of());

        assertThat(Sharding.cached(inUse, List.of(sharded, leaving))).isEqualTo(new Share(BigInteger.valueOf(3)));
        assertThat(Sharding.cached(List.of(), List.of(sharded, standby("c", EARLY))))
                .isEqualTo(Share.ALL);
    }

    private static Member member(String name, Offer offer, Map<String, Share> claims) {
        return new Member(name, name, "1", EARLY, "", Duration.ofSeconds(15), offer, claims);
    }

    private static Member standby(String name, String joined, String... claimed) {
        return new Member(
                name,
                name,
                "1",
                joined,
                "",
                Duration.ofSeconds(15),
                new Offer(false, Workspaces.ALL, BUNDLES, Set.of()),
                Stream.of(claimed).collect(Collectors.toMap(bundle -> bundle, bundle -> Share.ALL)));
    }

    private static Set<String> dueTo(String host, List<Member> members) {
        Member me = members.stream()
                .filter(member -> member.name().equals(host))
                .findAny()
                .orElseThrow();
        return BUNDLES.stream()
                .filter(bundle -> !Sharding.due(me, bundle, members).isEmpty())
                .collect(Collectors.toSet());
    }
}
