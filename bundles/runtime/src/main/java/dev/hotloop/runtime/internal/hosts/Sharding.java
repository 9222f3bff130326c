package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Share;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;

/** Which host should have what. Every host works this out for itself, and with the same members gets the same answer. */
final class Sharding {
    private static final Comparator<Member> SENIORITY =
            Comparator.comparing(Member::joined).thenComparing(Member::name);

    private Sharding() {}

    /**
     * Standby hosts leave all to the most senior, so a host that returns takes nothing back. Sharded hosts use rendezvous
     * hashing on each bucket, so when one comes or goes only its own part moves.
     *
     * @param members the live ones, {@code me} among them
     */
    static Share due(String me, String bundle, List<Member> members) {
        List<Member> eligible = members.stream()
                .filter(member -> member.eligible().contains(bundle))
                .toList();
        if (eligible.isEmpty()) {
            return Share.NONE;
        }
        if (!eligible.stream().allMatch(Member::sharded)) {
            // Creation times are whole seconds, so among equals one that is at work goes first. The order must be the
            // same for every bundle, or two hosts that start together would each keep what they loaded first.
            Comparator<Member> order = Comparator.comparing(Member::joined)
                    .thenComparing(member -> member.claims().isEmpty())
                    .thenComparing(SENIORITY);
            return eligible.stream().min(order).orElseThrow().name().equals(me) ? Share.ALL : Share.NONE;
        }
        BigInteger mine = BigInteger.ZERO;
        for (int bucket = 0; bucket < Share.BUCKETS; bucket++) {
            int each = bucket;
            if (eligible.stream()
                    .max(Comparator.comparingLong((Member member) -> weight(member.name(), each))
                            .thenComparing(SENIORITY))
                    .orElseThrow()
                    .name()
                    .equals(me)) {
                mine = mine.setBit(bucket);
            }
        }
        return new Share(mine);
    }

    /** What hosts other than {@code me} claim. */
    static Share taken(String me, String bundle, List<Member> members) {
        return members.stream()
                .filter(member -> !member.name().equals(me))
                .map(member -> member.claim(bundle))
                .reduce(Share.NONE, Share::or);
    }

    private static long weight(String name, int bucket) {
        long mixed = ((long) name.hashCode() << 32 | bucket) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L;
        return mixed ^ (mixed >>> 32);
    }
}
