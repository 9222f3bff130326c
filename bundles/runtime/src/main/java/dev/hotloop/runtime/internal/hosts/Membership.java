package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.slot.Share;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * This host's Lease, and its view of the others'. No two clocks are compared. A host trusts its Lease for two thirds of
 * its duration from when it <em>sent</em> the renewal; others expel it only after seeing it unchanged for the whole
 * duration. The third in between is for writes that are already on their way.
 *
 * <p>For one thread, except {@link #valid}.
 */
final class Membership {
    private static final int RENEWALS_PER_LEASE = 5;

    private record Sighting(String version, long since) {}

    /** The monotonic clock stands still while a machine is suspended, so the wall clock must agree too. */
    private record Term(long untilNanos, Instant until) {}

    private final Board board;
    private final Clock clock;
    private final String holder;
    private final String name = "hotloop-" + UUID.randomUUID();
    private final Map<String, Sighting> sightings = new HashMap<>();
    private @Nullable Member me;
    private long renewAt = System.nanoTime();
    private long nextExpiry = Long.MAX_VALUE;
    private volatile @Nullable Term term;

    Membership(Board board, Clock clock, String holder) {
        this.board = board;
        this.clock = clock;
        this.holder = holder;
    }

    String name() {
        return name;
    }

    boolean valid() {
        Term now = term;
        return now != null
                && System.nanoTime() - now.untilNanos < 0
                && clock.instant().isBefore(now.until);
    }

    /** The hosts that have a Lease, after expelling those that fell silent. This one is missing if it was expelled. */
    List<Member> members() {
        List<Member> members = board.members();
        long now = System.nanoTime();
        sightings.keySet().retainAll(members.stream().map(Member::name).toList());
        nextExpiry = Long.MAX_VALUE;
        boolean expelled = false;
        for (Member member : members) {
            Sighting seen = sightings.compute(
                    member.name(),
                    (same, before) -> before != null && before.version.equals(member.version())
                            ? before
                            : new Sighting(member.version(), now));
            long left = member.lease().toNanos() - (now - seen.since);
            if (!member.name().equals(name) && left <= 0) {
                board.expel(member);
                sightings.remove(member.name());
                expelled = true;
            } else if (!member.name().equals(name)) {
                nextExpiry = Math.min(nextExpiry, left);
            }
        }
        List<Member> live = expelled ? board.members() : members;
        me = live.stream()
                .filter(member -> member.name().equals(name))
                .findAny()
                .orElse(null);
        if (me == null) {
            term = null;
        }
        return live;
    }

    /** Whether the last look at the members found this host among them. */
    boolean present() {
        return me != null;
    }

    /**
     * Writes the Lease if it would say something new or is due.
     *
     * @return whether it said something new, or could not be written; either way the members must be read again
     */
    boolean publish(Duration lease, boolean sharded, Set<String> able, Map<String, Share> claims) {
        Member before = me;
        Member next = new Member(
                name,
                before == null ? "" : before.uid(),
                before == null ? "" : before.version(),
                "",
                lease,
                sharded,
                able,
                claims);
        boolean news = before == null || !before.says(next);
        long sent = System.nanoTime();
        if (!news && sent - renewAt < 0 && valid()) {
            return false;
        }
        Instant now = clock.instant();
        Duration trusted = lease.multipliedBy(2).dividedBy(3);
        Term renewed = new Term(sent + trusted.toNanos(), now.plus(trusted));
        Term running = term;
        if (running != null && renewed.untilNanos - running.untilNanos < 0) {
            // A shorter Lease holds once it is stored, even if the reply is lost.
            term = renewed;
        }
        if (board.publish(next, holder, now) == null) {
            return true;
        }
        term = renewed;
        renewAt = sent + lease.toNanos() / RENEWALS_PER_LEASE;
        return news;
    }

    /** How long nothing is due, counted from about the last look at the members. */
    long idleNanos() {
        return Math.min(nextExpiry, renewAt - System.nanoTime());
    }

    /** Lets the others take over at once. The host's work must have drained. */
    void leave() {
        term = null;
        board.expel(new Member(name, "", "", "", Duration.ZERO, false, Set.of(), Map.of()));
    }
}
