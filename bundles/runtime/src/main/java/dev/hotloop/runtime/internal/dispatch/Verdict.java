package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.queue.Wake;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides from runs whether a controller's new version is worse than the earlier ones. It has no thread, lock or clock.
 * Times are in nanoseconds.
 *
 * <p>An object that keeps failing under the new version is due to be run by an earlier one. If every earlier version fails
 * too, the object is excused. If one succeeds on the same state of the object, the new version is blamed. One blame proves
 * little, since the cause may have ended between the two runs. So the new version runs the object again:
 *
 * <ul>
 *   <li>If it fails in the same way, round after round, it has failed.
 *   <li>If it succeeds, the earlier version has cured the object, as when only new objects fail. The new version has
 *       failed once enough objects were cured.
 * </ul>
 *
 * <p>Both take more evidence after <em>noise</em>: a failure that went away by itself, or one of an earlier version. So do
 * failures that look like an outage.
 */
final class Verdict {
    private static final int ROUNDS = 2;
    private static final int NOISY_ROUNDS = 8;
    private static final int NOISY_CURES = 3;
    private static final long NOISE_LASTS = Duration.ofSeconds(10).toNanos();
    /** A cure that takes longer leaves too much time for another explanation to count by itself. */
    private static final long PROMPT_CURE = Duration.ofSeconds(1).toNanos();
    /** The least time between two comparisons of an excused object. */
    private static final long EXCUSED_FOR = Duration.ofSeconds(5).toNanos();
    /** Beyond this many failing objects, only a few in each workspace are followed. */
    private static final int MOST_CASES = 1000;
    /** So one tenant's own failures hide nothing in the other workspaces. */
    private static final int CASES_FOR_EACH_WORKSPACE = 5;

    /** A run hangs only if it takes this many times as long as the earlier version's. */
    static final int SLOWER = 3;

    enum Outcome {
        SUCCEEDED,
        FAILED,
        /** It failed, and is not retried. */
        GAVE_UP,
        /** The server or a provider did not answer, or does not serve the kind. */
        UNAVAILABLE,
        HUNG,
        /** It was stopped before a delete. */
        DELETES
    }

    /**
     * @param state identifies the state of the object that the run was given
     * @param detail the error, or what it would have deleted
     */
    record Attempt(Outcome outcome, long state, long started, long ended, String detail) {}

    /** @param earlier the index of the earlier version that handled the object */
    record Finding(Key key, int earlier, Attempt attempt) {}

    /** An object whose last run under the new version failed. */
    private static final class Case {
        final Wake.Type group;
        final long openedAt;
        Attempt last;
        int streak;
        int blames;
        boolean due;
        int earlier;
        long comparedAt;
        Set<String> earlierDeletes = Set.of();
        /** How the earlier versions failed, while the object is excused. */
        @Nullable
        Outcome excuse;

        boolean everExcused;

        Case(Wake.Type group, Attempt first) {
            this.group = group;
            this.openedAt = first.ended;
            this.last = first;
        }

        boolean wasStopped() {
            return last.outcome == Outcome.HUNG || last.outcome == Outcome.DELETES;
        }
    }

    private final int earlierVersions;
    private final int failures;
    private final int percent;
    private final Map<Key, Case> cases = new HashMap<>();
    private final Map<String, Integer> casesByCluster = new HashMap<>();
    private final Map<Wake.Type, Long> objects = new EnumMap<>(Wake.Type.class);
    private final Map<Wake.Type, Long> cured = new EnumMap<>(Wake.Type.class);
    private long successes;
    private @Nullable Long noiseAt;
    /** Cures since the last noise, each of which began after the one before. One outage cannot explain two of those. */
    private int curesInTurn;

    private long lastCureAt;
    /** When the new version was last blamed for a hang, unless it has succeeded since. */
    private @Nullable Long hangBlamedAt;

    private @Nullable Finding finding;

    /** See {@link dev.hotloop.runtime.admin.Trial.Options}. */
    Verdict(int earlierVersions, int failures, int percent) {
        this.earlierVersions = earlierVersions;
        this.failures = failures;
        this.percent = percent;
    }

    /** @param group why it ran. Shares are counted for each, so that many old objects do not hide a few new ones. */
    void newVersionRan(Key key, Wake.Type group, Attempt run) {
        Case known = cases.get(key);
        if (known == null) {
            objects.merge(group, 1L, Long::sum);
        }
        if (run.outcome == Outcome.SUCCEEDED) {
            successes++;
            hangBlamedAt = null;
            if (known != null) {
                close(key);
                recovered(key, known, run);
            }
        } else if (known != null
                || cases.size() < MOST_CASES
                || casesByCluster.getOrDefault(key.cluster(), 0) < CASES_FOR_EACH_WORKSPACE) {
            if (known == null) {
                casesByCluster.merge(key.cluster(), 1, Integer::sum);
            }
            Case failing = cases.computeIfAbsent(key, same -> new Case(group, run));
            failing.last = run;
            failing.streak += failing.wasStopped() || run.outcome == Outcome.GAVE_UP ? failures : 1;
            // An outage can end at any time. An object's own fault seldom does, so its comparisons grow rarer.
            long pause = failing.excuse == Outcome.UNAVAILABLE
                    ? EXCUSED_FOR
                    : Math.max(EXCUSED_FOR, failing.comparedAt - failing.openedAt);
            failing.due |=
                    failing.excuse == null ? failing.streak >= failures : run.ended - failing.comparedAt >= pause;
        }
    }

    /** The index of the earlier version that must run the object now, or -1. */
    int dueTo(Key key) {
        Case known = cases.get(key);
        return known != null && known.due ? known.earlier : -1;
    }

    /**
     * Ignored unless the object is due.
     *
     * @param deletes what the run deleted
     */
    void earlierVersionRan(Key key, Attempt run, Set<String> deletes) {
        Case known = cases.get(key);
        if (known == null || !known.due) {
            return;
        }
        Attempt failed = known.last;
        boolean deleting = failed.outcome == Outcome.DELETES;
        boolean better = switch (failed.outcome) {
            case DELETES -> run.outcome != Outcome.UNAVAILABLE && run.outcome != Outcome.HUNG;
            case HUNG ->
                run.outcome == Outcome.SUCCEEDED && (run.ended - run.started) * SLOWER <= failed.ended - failed.started;
            default -> run.outcome == Outcome.SUCCEEDED;
        };
        known.comparedAt = run.ended;
        known.earlierDeletes = deletes;
        if (!better && !deleting && known.earlier + 1 < earlierVersions) {
            known.earlier++;
            known.blames = 0;
            return;
        }
        known.due = false;
        known.streak = 0;
        known.excuse = better ? null : run.outcome;
        if (!better) {
            if (!known.everExcused) {
                noise(run.ended);
            }
            known.everExcused = true;
            known.earlier = 0;
            known.blames = 0;
        } else if (run.state != failed.state || (deleting && deletes.contains(failed.detail))) {
            known.blames = 0;
        } else {
            boolean quiet = known.wasStopped()
                    || (isQuiet(run.ended) && !known.everExcused && failed.outcome != Outcome.UNAVAILABLE);
            // A round of a hang takes long, so the next one counts on any object.
            boolean hungAgain = false;
            if (failed.outcome == Outcome.HUNG) {
                hungAgain = hangBlamedAt != null && failed.started - hangBlamedAt > 0;
                hangBlamedAt = run.ended;
            }
            if (++known.blames >= (quiet ? ROUNDS : NOISY_ROUNDS) || hungAgain) {
                fail(new Finding(key, known.earlier, failed));
            }
        }
    }

    /** For an earlier version that does not handle the object. That excuses a failure, but the version deletes nothing. */
    void earlierVersionIgnores(Key key, long now) {
        Case known = cases.get(key);
        if (known != null) {
            Outcome outcome = known.last.outcome == Outcome.DELETES ? Outcome.SUCCEEDED : Outcome.FAILED;
            earlierVersionRan(key, new Attempt(outcome, known.last.state, now, now, ""), Set.of());
        }
    }

    /** For evidence that no run can give. The first finding stands. */
    void fail(Finding found) {
        finding = finding == null ? found : finding;
    }

    /** For an object that will not run here again. If an earlier version has just finished its clean-up, that is a cure. */
    void forget(Key key, long now) {
        Case known = cases.get(key);
        if (known != null) {
            close(key);
            if (known.blames > 0 && known.streak == 0) {
                recovered(key, known, new Attempt(Outcome.SUCCEEDED, 0, now, now, ""));
            }
        }
    }

    /** Why the new version must go, if it must. */
    @Nullable
    Finding finding() {
        return finding;
    }

    /** How many runs of the new version have succeeded. */
    long successes() {
        return successes;
    }

    /** The objects whose last run under the new version failed. */
    List<Key> failing() {
        return List.copyOf(cases.keySet());
    }

    boolean isFailing(Key key) {
        return cases.containsKey(key);
    }

    /** Whether the object fails and is not excused. */
    boolean isOpen(Key key) {
        Case known = cases.get(key);
        return known != null && known.excuse == null;
    }

    /** Whether some object is on its way to a finding. */
    boolean hasOpenCases() {
        return cases.values().stream()
                .anyMatch(each -> each.excuse == null && (each.due || each.blames > 0 || each.wasStopped()));
    }

    /** Whether some object is excused because no version could reach the server or a provider. */
    boolean seesOutage() {
        return cases.values().stream().anyMatch(each -> each.excuse == Outcome.UNAVAILABLE);
    }

    /** Whether the earlier version deleted that when it was last given the object. */
    boolean earlierDeleted(Key key, String target) {
        Case known = cases.get(key);
        return known != null && known.earlierDeletes.contains(target);
    }

    private void close(Key key) {
        cases.remove(key);
        casesByCluster.computeIfPresent(key.cluster(), (cluster, count) -> count == 1 ? null : count - 1);
    }

    private void recovered(Key key, Case known, Attempt run) {
        Attempt failed = known.last;
        if (known.everExcused || failed.outcome == Outcome.DELETES) {
            return;
        }
        if (known.blames == 0 || known.streak > 0) {
            // A single error, such as a conflict, is usual. A changed object explains its own recovery.
            if (run.state == failed.state && (known.streak > 1 || failed.outcome == Outcome.UNAVAILABLE)) {
                noise(run.ended);
            }
            return;
        }
        if (curesInTurn == 0 || failed.started - lastCureAt > 0) {
            curesInTurn++;
            lastCureAt = known.comparedAt;
        }
        boolean quiet = isQuiet(run.ended);
        int needed = failed.outcome == Outcome.UNAVAILABLE
                ? (quiet ? NOISY_CURES : NOISY_ROUNDS)
                : (quiet && known.comparedAt - failed.ended < PROMPT_CURE ? 1 : NOISY_CURES);
        long share = cured.merge(known.group, 1L, Long::sum) * 100;
        if (curesInTurn >= needed && share >= percent * objects.getOrDefault(known.group, 0L)) {
            fail(new Finding(key, known.earlier, failed));
        }
    }

    private void noise(long now) {
        noiseAt = now;
        curesInTurn = 0;
    }

    private boolean isQuiet(long now) {
        return noiseAt == null || now - noiseAt > NOISE_LASTS;
    }
}
