package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Share;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Which host should have what. Every host works this out for itself, and with the same members gets the same answer. */
final class Sharding {
    /**
     * Creation times are whole seconds, so among equals one that is at work goes first. The order must be the same for
     * every bundle, or two hosts that start together would each keep what they loaded first.
     */
    private static final Comparator<Member> SENIORITY = Comparator.comparing(Member::joined)
            .thenComparing(member -> member.claims().isEmpty())
            .thenComparing(Member::name);

    private Sharding() {}

    /**
     * A workspace is due to the first of the hosts that have the bundle and serve that workspace. Those with the wanted
     * jars come before the rest. Then standby hosts rank by seniority, so a host that returns takes nothing back. Sharded
     * hosts use rendezvous hashing on each bucket, so when one comes or goes only its own part moves.
     *
     * @param members the live ones, {@code me} among them
     */
    static Share due(Member me, String bundle, List<Member> members) {
        if (!me.offer().has(bundle)) {
            return Share.NONE;
        }
        List<Member> able =
                members.stream().filter(member -> member.offer().has(bundle)).toList();
        boolean sharded = able.stream().allMatch(member -> member.offer().sharded());
        Comparator<Member> byJars =
                Comparator.comparing(member -> member.offer().spare().contains(bundle));
        Share due = Share.within(me.offer().scope());
        for (Member rival : able) {
            if (rival.name().equals(me.name()) || !rival.offer().mayOverlap(me.offer())) {
                continue;
            }
            BigInteger lost = BigInteger.ZERO;
            for (int bucket = 0; bucket < Share.BUCKETS; bucket++) {
                if (byJars.thenComparing(sharded ? byWeight(bucket) : SENIORITY).compare(rival, me) < 0) {
                    lost = lost.setBit(bucket);
                }
            }
            Share contested = rival.offer().covers(me.offer())
                    ? Share.ALL
                    : Share.within(rival.offer().scope());
            due = due.without(contested.and(new Share(lost)));
        }
        return due;
    }

    /**
     * The workspaces that a sharded host caches. Beside a standby host it may have to stand by too, and so caches all.
     *
     * @param inUse its shares of the bundles, until their work has drained
     */
    static Share cached(Collection<Share> inUse, List<Member> members) {
        boolean besideStandby = members.stream()
                .map(Member::offer)
                .anyMatch(offer -> !offer.sharded()
                        && !(offer.eligible().isEmpty() && offer.spare().isEmpty()));
        return besideStandby ? Share.ALL : inUse.stream().reduce(Share.NONE, Share::or);
    }

    /** What hosts other than {@code me} claim. */
    static Share taken(String me, String bundle, List<Member> members) {
        return members.stream()
                .filter(member -> !member.name().equals(me))
                .map(member -> member.claim(bundle))
                .reduce(Share.NONE, Share::or);
    }

    private static Comparator<Member> byWeight(int bucket) {
        return Comparator.comparingLong((Member member) -> weight(member.name(), bucket))
                .thenComparing(Member::joined)
                .thenComparing(Member::name)
                .reversed();
    }

    private static long weight(String name, int bucket) {
        long mixed = ((long) name.hashCode() << 32 | bucket) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L;
        return mixed ^ (mixed >>> 32);
    }
}
