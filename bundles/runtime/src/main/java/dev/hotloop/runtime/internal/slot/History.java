package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.support.Recent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** A controller's counts, and the last runs of the objects that ran last. Thread-safe. */
final class History {
    private static final int RUNS_PER_KEY = 5;

    final LongAdder reconciles = new LongAdder();
    final LongAdder errors = new LongAdder();
    private final Machinery machinery;
    private final Recent<Key, List<Run>> runs;

    History(Machinery machinery) {
        this.machinery = machinery;
        this.runs = new Recent<>(() -> machinery.settings().get().historyKeys());
    }

    /** Called by the one worker that has the key. */
    void add(Key key, Run run) {
        List<Run> earlier = of(key);
        List<Run> all = new ArrayList<>(List.of(run));
        all.addAll(earlier.subList(0, Math.min(earlier.size(), RUNS_PER_KEY - 1)));
        runs.put(key, List.copyOf(all));
        reconciles.increment();
        if (run.outcome() == Run.Outcome.ERROR || run.outcome() == Run.Outcome.OUTAGE) {
            errors.increment();
        }
        machinery.observers().tell(observer -> observer.reconciled(run));
    }

    /** Newest first. */
    List<Run> of(Key key) {
        List<Run> known = runs.get(key);
        return known == null ? List.of() : known;
    }
}
