package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.admin.Run;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.support.Observers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntSupplier;

/** A controller's counts, and the last runs of the objects that ran last, shared fairly between workspaces. Thread-safe. */
public final class RunHistory {
    private static final int RUNS_PER_KEY = 5;

    private final LongAdder reconciles = new LongAdder();
    private final LongAdder errors = new LongAdder();
    private final Observers observers;
    private final IntSupplier capacity;
    /** By logical cluster. Both levels have what ran longest ago first. Guarded by this, like the count. */
    private final Map<String, Map<Key, List<Run>>> runs = new LinkedHashMap<>();

    private int keys;

    public RunHistory(DispatchContext context) {
        this.observers = context.observers();
        this.capacity = () -> context.settings().get().historyKeys();
    }

    /** Called by the one worker that has the key. */
    void add(Key key, Run run) {
        List<Run> earlier = of(key);
        List<Run> all = new ArrayList<>(List.of(run));
        all.addAll(earlier.subList(0, Math.min(earlier.size(), RUNS_PER_KEY - 1)));
        put(key, List.copyOf(all));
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
    public synchronized List<Run> of(Key key) {
        return runs.getOrDefault(key.cluster(), Map.of()).getOrDefault(key, List.of());
    }

    synchronized List<Run> all() {
        return runs.values().stream()
                .flatMap(own -> own.values().stream())
                .flatMap(List::stream)
                .toList();
    }

    private synchronized void put(Key key, List<Run> last) {
        Map<Key, List<Run>> own = Objects.requireNonNullElseGet(runs.remove(key.cluster()), LinkedHashMap::new);
        runs.put(key.cluster(), own);
        keys += own.remove(key) == null ? 1 : 0;
        own.put(key, last);
        while (keys > capacity.getAsInt()) {
            // Only a workspace with at least the average number forgets, so a flood erases only its own history.
            int average = (keys + runs.size() - 1) / runs.size();
            Map<Key, List<Run>> loser = own.size() > average
                    ? own
                    : runs.values().stream()
                            .filter(each -> each.size() >= average)
                            .findFirst()
                            .orElseThrow();
            Key oldest = loser.keySet().iterator().next();
            loser.remove(oldest);
            keys--;
            if (loser.isEmpty()) {
                runs.remove(oldest.cluster());
            }
        }
    }
}
