package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.internal.routing.Share;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * This host's Lease, and its view of the others'. No two clocks are compared. A host trusts its Lease for two thirds of
 * its duration from when it <em>sent</em> the renewal; others expel it only after seeing it unchanged for the whole
 * duration. The third in between is for writes that are already on their way.
 *
 * <p>For one thread, except {@link #valid} and {@link #othersHaveRun}.
 */
final class Membership {
    private static final int RENEWALS_PER_LEASE = 5;

    private record Observed(String version, long since) {}

    /** The monotonic clock stands still while a machine is suspended, so the wall clock must agree too. */
    private record Validity(long untilNanos, Instant until) {}

    private final CoordinationStore store;
    private final Clock clock;
    private final String holder;
    private final String home;
    private final Set<String> runByOthers = ConcurrentHashMap.newKeySet();
    /** Begins with the time, so that of two hosts that joined in one second the earlier normally sorts first. */
    private final String name = "hotloop-" + Long.toHexString(System.currentTimeMillis()) + "-" + UUID.randomUUID();

    private final Map<String, Observed> observed = new HashMap<>();
    private @Nullable Member me;
    private boolean hasPublished;
    private long renewAt = System.nanoTime();
    private long nextExpiry = Long.MAX_VALUE;
    private volatile @Nullable Validity validity;

    /** @param home see {@link HomeIdentity} */
    Membership(CoordinationStore store, Clock clock, String holder, String home) {
        this.home = home;
        this.store = store;
        this.clock = clock;
        this.holder = holder;
    }

    String name() {
        return name;
    }

    boolean valid() {
        Validity now = validity;
        return now != null
                && System.nanoTime() - now.untilNanos < 0
                && clock.instant().isBefore(now.until);
    }

    /** Whether a live host that may serve the same workspaces has been seen to claim the bundle. */
    boolean othersHaveRun(String bundle) {
        return runByOthers.contains(bundle);
    }

    /**
     * The hosts that have a Lease, after deleting the Leases that have expired or that an earlier host left in this home.
     * This one is missing if another host deleted it.
     */
    List<Member> members() {
        List<Member> members = new ArrayList<>();
        for (Member member : store.members()) {
            if (!hasPublished && !home.isEmpty() && member.home().equals(home)) {
                store.delete(member.name());
            } else {
                members.add(member);
            }
        }
        long now = System.nanoTime();
        observed.keySet().retainAll(members.stream().map(Member::name).toList());
        nextExpiry = Long.MAX_VALUE;
        boolean expelled = false;
        for (Member member : members) {
            noteClaimsIfRenewed(member);
            Observed seen = observed.compute(
                    member.name(),
                    (same, before) -> before != null && before.version.equals(member.version())
                            ? before
                            : new Observed(member.version(), now));
            long left = member.lease().toNanos() - (now - seen.since);
            if (!member.name().equals(name) && left <= 0) {
                store.expel(member);
                observed.remove(member.name());
                expelled = true;
            } else if (!member.name().equals(name)) {
                nextExpiry = Math.min(nextExpiry, left);
            }
        }
        List<Member> live = expelled ? store.members() : members;
        me = live.stream()
                .filter(member -> member.name().equals(name))
                .findAny()
                .orElse(null);
        if (me == null) {
            validity = null;
        }
        return live;
    }

    /** This host, if the last read of the members found it among them. */
    @Nullable
    Member me() {
        return me;
    }

    /**
     * Writes the Lease if its state has changed or its renewal is due.
     *
     * @return whether its state changed, or it could not be written; either way the members must be read again
     */
    boolean publish(Duration lease, Offer offer, Map<String, Share> claims) {
        Member before = me;
        Member next = new Member(
                name,
                before == null ? "" : before.uid(),
                before == null ? "" : before.version(),
                "",
                home,
                lease,
                offer,
                claims);
        boolean changed = before == null || !before.sameState(next);
        long sent = System.nanoTime();
        if (!changed && sent - renewAt < 0 && valid()) {
            return false;
        }
        Instant now = clock.instant();
        Duration trusted = lease.multipliedBy(2).dividedBy(3);
        Validity renewed = new Validity(sent + trusted.toNanos(), now.plus(trusted));
        Validity running = validity;
        if (running != null && renewed.untilNanos - running.untilNanos < 0) {
            // A shorter Lease holds once it is stored, even if the reply is lost.
            validity = renewed;
        }
        hasPublished = true;
        if (store.publish(next, holder, now) == null) {
            return true;
        }
        validity = renewed;
        renewAt = sent + lease.toNanos() / RENEWALS_PER_LEASE;
        return changed;
    }

    /** How long nothing is due, counted from about the last read of the members. */
    long idleNanos() {
        return Math.min(nextExpiry, renewAt - System.nanoTime());
    }

    /** Lets the others take over at once. The host's work must have drained. */
    void leave() {
        validity = null;
        if (hasPublished) {
            store.delete(name);
        }
    }

    /** Only a change of its Lease shows that a host is alive, and not one that was killed before this one started. */
    private void noteClaimsIfRenewed(Member member) {
        Observed before = observed.get(member.name());
        if (before != null
                && !before.version.equals(member.version())
                && !member.name().equals(name)
                && (me == null || me.offer().mayOverlap(member.offer()))) {
            runByOthers.addAll(member.claims().keySet());
        }
    }
}
