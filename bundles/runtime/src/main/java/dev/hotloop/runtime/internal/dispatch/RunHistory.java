package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.support.Observers;
import dev.hotloop.runtime.internal.support.Recent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** A controller's counts, and the last runs of the objects that ran last. Thread-safe. */
public final class RunHistory {
    private static final int RUNS_PER_KEY = 5;

    private final LongAdder reconciles = new LongAdder();
    private final LongAdder errors = new LongAdder();
    private final Observers observers;
    private final Recent<Key, List<Run>> runs;

    public RunHistory(DispatchContext context) {
        this.observers = context.observers();
        this.runs = new Recent<>(() -> context.settings().get().historyKeys());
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
        observers.tell(observer -> observer.reconciled(run));
    }

    public long reconciles() {
        return reconciles.sum();
    }

    public long errors() {
        return errors.sum();
    }

    /** Newest first. */
    public List<Run> of(Key key) {
        List<Run> known = runs.get(key);
        return known == null ? List.of() : known;
    }
}
