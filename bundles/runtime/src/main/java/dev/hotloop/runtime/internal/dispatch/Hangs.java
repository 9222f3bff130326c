package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.admin.Trial;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.dispatch.Verdict.Attempt;
import dev.hotloop.runtime.internal.dispatch.Verdict.Outcome;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.transport.Transport;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Interrupts the runs of a version on trial that take much longer than the earlier versions' did. Time spent waiting for
 * the server does not count. Not thread-safe. Times are in nanoseconds.
 *
 * <p>A run that ignores its interrupt keeps its key, so no other version can be tried on it. It fails the version if the
 * object was only replayed, or if runs do so in two workspaces.
 */
final class Hangs {
    /** Shorter runs are not looked at, and a longer pause between two reviews is the host's own. */
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final Trial.Options options;
    private final Invocations invocations;
    private final RunHistory history;
    /** The longest remembered success of an earlier version, on any object. */
    private final long longest;
    /** For each run that has lasted a second, its time without that spent on the server. */
    private Map<Invocation, Long> ownTimes = Map.of();

    private long reviewedAt = System.nanoTime();

    Hangs(Trial.Options options, Invocations invocations, RunHistory history) {
        this.options = options;
        this.invocations = invocations;
        this.history = history;
        this.longest = history.all().stream()
                .filter(run ->
                        isEarlier(run) && run.outcome() != Run.Outcome.ERROR && run.outcome() != Run.Outcome.OUTAGE)
                .mapToLong(run -> run.took().toNanos())
                .max()
                .orElse(0);
    }

    void review(Verdict verdict, Duration reconcileLimit) {
        long now = System.nanoTime();
        long elapsed = Math.min(SECOND, now - reviewedAt);
        reviewedAt = now;
        Map<Invocation, Long> times = new HashMap<>();
        Set<String> ignoredIn = new HashSet<>();
        for (Job job : invocations.jobs()) {
            Invocation run = job.invocation();
            Key key = job.item().key();
            if (now - run.started < SECOND || run.returned) {
                continue;
            }
            boolean replayed = job.item().wake().type() == Wake.Type.HANDED_OVER;
            OptionalLong before = history.of(key).stream()
                    .filter(this::isEarlier)
                    .mapToLong(earlier -> earlier.took().toNanos())
                    .max();
            long usual = replayed ? before.orElse(longest) : Math.max(longest, before.orElse(0));
            long limit = Math.max(options.hang().toNanos(), usual * Verdict.SLOWER);
            Attempt hung = new Attempt(Outcome.HUNG, 0, run.started, now, "");
            if (run.version.id().bundleId() != options.bundleId()) {
                int due = verdict.dueTo(key);
                if (due >= 0 && now - run.started > limit) {
                    verdict.earlierVersionRan(key, hung, Set.of());
                }
                continue;
            }
            long own = ownTimes.getOrDefault(run, SECOND - elapsed) + (waitsForServer(run) ? 0 : elapsed);
            times.put(run, own);
            if (own >= limit) {
                invocations.stopHung(run);
            }
            if (own >= limit + options.hang().toNanos() / 2) {
                ignoredIn.add(run.path);
                if (ignoredIn.size() > 1 || (replayed && (before.isPresent() || own > reconcileLimit.toNanos()))) {
                    verdict.fail(new Verdict.Finding(key, 0, hung));
                }
            }
        }
        ownTimes = times;
    }

    private boolean isEarlier(Run run) {
        return options.earlier().contains(run.bundleId());
    }

    /** Looking at the stack of the few slow runs spares every request the bookkeeping. */
    private static boolean waitsForServer(Invocation run) {
        return run.worker != null
                && Arrays.stream(run.worker.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Transport.class.getName()));
    }
}
