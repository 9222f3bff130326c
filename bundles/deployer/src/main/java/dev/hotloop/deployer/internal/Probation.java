package dev.hotloop.deployer.internal;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.admin.Run;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a new version by the objects that the old one handled: those that existed before, and were not failing when
 * the new version first ran them. Outages and hand-overs count neither way. Thread-safe.
 */
final class Probation {
    private record Key(String controller, Request object) {}

    private record Streak(int errors, String message) {
        static final Streak NONE = new Streak(0, "");
    }

    private final long bundleId;
    private final Instant ends;
    private final int failures;
    private final int percent;
    private final Map<Key, Streak> inherited = new HashMap<>();
    private final Set<Key> excused = new HashSet<>();

    /**
     * @param failures how many errors in a row make an object broken
     * @param percent how many of the inherited objects must be broken
     */
    Probation(long bundleId, Instant ends, int failures, int percent) {
        this.bundleId = bundleId;
        this.ends = ends;
        this.failures = failures;
        this.percent = percent;
    }

    Instant ends() {
        return ends;
    }

    void see(Run run) {
        if (run.bundleId() == bundleId && run.started().isBefore(ends)) {
            count(new Key(run.controller(), run.object()), run);
        }
    }

    /** Why the version must go, if it must. */
    synchronized Optional<String> verdict() {
        long broken = inherited.values().stream()
                .filter(streak -> streak.errors() >= failures)
                .count();
        if (broken * 100 < (long) percent * inherited.size()) {
            return Optional.empty();
        }
        return inherited.entrySet().stream()
                .filter(entry -> entry.getValue().errors() >= failures)
                .findAny()
                .map(example -> "it kept failing %d of %d objects that the version before it handled, such as %s (%s)"
                        .formatted(
                                broken,
                                inherited.size(),
                                example.getKey().object(),
                                example.getValue().message()));
    }

    private synchronized void count(Key key, Run run) {
        boolean troubledBefore = !inherited.containsKey(key) && run.failuresBefore() > 0;
        if (troubledBefore || run.created() || excused.contains(key)) {
            inherited.remove(key);
            excused.add(key);
            return;
        }
        Streak streak = inherited.getOrDefault(key, Streak.NONE);
        inherited.put(
                key,
                switch (run.outcome()) {
                    case ERROR -> new Streak(streak.errors() + 1, run.message());
                    case OUTAGE, CANCELLED -> streak;
                    case DONE, REFRESH, WAITING -> Streak.NONE;
                });
    }
}
