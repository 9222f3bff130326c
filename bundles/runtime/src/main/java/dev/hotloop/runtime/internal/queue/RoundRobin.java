package dev.hotloop.runtime.internal.queue;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands out the waiting keys of the lanes that have one route, one lane after another. */
final class RoundRobin {
    /** Replays get one turn in this many, so that a steady stream of changes cannot starve them. */
    private static final int REPLAY_EVERY = 8;

    private final Set<Lane<?>> fresh = new LinkedHashSet<>();
    private final Set<Lane<?>> replay = new LinkedHashSet<>();
    private int passedOver;

    boolean isEmpty() {
        return fresh.isEmpty() && replay.isEmpty();
    }

    /** Called whenever the lane's waiting keys have changed. A lane that is in line keeps its place. */
    void update(Lane<?> lane) {
        place(fresh, lane, !lane.fresh.isEmpty());
        place(replay, lane, !lane.replay.isEmpty());
    }

    void leave(Lane<?> lane) {
        fresh.remove(lane);
        replay.remove(lane);
    }

    @Nullable
    Entry take() {
        if (isEmpty()) {
            return null;
        }
        boolean replays = fresh.isEmpty() || (!replay.isEmpty() && ++passedOver >= REPLAY_EVERY);
        if (replays) {
            passedOver = 0;
        }
        Lane<?> lane = first(replays ? replay : fresh);
        // A lane that changes its route with each run keeps losing its place in the line for replays.
        boolean ownReplay = replays || (!lane.replay.isEmpty() && ++lane.passedOver >= 2 * REPLAY_EVERY);
        if (ownReplay) {
            lane.passedOver = 0;
        }
        Entry entry = first(ownReplay ? lane.replay : lane.fresh);
        update(lane);
        return entry;
    }

    private static void place(Set<Lane<?>> line, Lane<?> lane, boolean waits) {
        if (waits) {
            line.add(lane);
        } else {
            line.remove(lane);
        }
    }

    private static <E> E first(Set<E> line) {
        Iterator<E> all = line.iterator();
        E first = all.next();
        all.remove();
        return first;
    }
}
