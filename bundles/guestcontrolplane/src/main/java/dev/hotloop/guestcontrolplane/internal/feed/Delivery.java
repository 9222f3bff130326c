package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.runtime.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one listener up to date, on one thread. Values are not queued: each turn looks at what the plane's inputs are
 * by then, so a slow listener costs no memory and can never be given an older value after a newer one.
 */
final class Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);
    private static final long FIRST_RETRY_MILLIS = 100;
    private static final long LAST_RETRY_MILLIS = 30_000;

    private final long id;
    private final InputListener listener;
    private final Map<Target, Inputs> latest;
    private final Notes notes;
    private final Predicate<String> serves;
    private final ScheduledThreadPoolExecutor thread;
    private final Map<Target, Inputs> delivered = new ConcurrentHashMap<>();

    /** Guarded by this. */
    private final Map<Target, Future<?>> turns = new HashMap<>();

    /** Of the planes whose last turn failed. Only the thread uses it. */
    private final Map<Target, Long> retryMillis = new HashMap<>();

    Delivery(long id, InputListener listener, Map<Target, Inputs> latest, Notes notes, Predicate<String> serves) {
        this.id = id;
        this.listener = listener;
        this.latest = latest;
        this.notes = notes;
        this.serves = serves;
        thread = new ScheduledThreadPoolExecutor(1, work -> {
            Runnable leavingNothing = () -> {
                try {
                    work.run();
                } finally {
                    // Felix can keep a thread that has ended, and with it the listener's bundle.
                    Thread.currentThread().setContextClassLoader(null);
                }
            };
            Thread made = new Thread(leavingNothing, "hotloop-guestcontrolplane-listener-" + id);
            made.setDaemon(true);
            made.setContextClassLoader(listener.getClass().getClassLoader());
            return made;
        });
        thread.setRemoveOnCancelPolicy(true);
    }

    /** Gives the plane a turn, ending any back-off. */
    void wake(Target plane) {
        schedule(plane, 0);
    }

    /** Gives the plane a turn if the listener is behind and none is planned. */
    synchronized void catchUp(Target plane) {
        if (!turns.containsKey(plane)
                && (isNews(plane, latest.get(plane)) || notes.misled(new Notes.Lane(plane, id)))) {
            wake(plane);
        }
    }

    /** Makes no more calls. */
    synchronized void finish() {
        turns.values().forEach(turn -> turn.cancel(false));
        thread.shutdown();
    }

    /** Also interrupts the call that is under way. */
    synchronized void abort() {
        thread.shutdownNow();
    }

    private synchronized void schedule(Target plane, long millis) {
        if (thread.isShutdown()) {
            return;
        }
        Future<?> earlier = turns.put(plane, thread.schedule(() -> turn(plane), millis, TimeUnit.MILLISECONDS));
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    private void turn(Target plane) {
        synchronized (this) {
            turns.remove(plane);
        }
        if (thread.isShutdown() || !serves.test(plane.workspace())) {
            delivered.remove(plane);
            retryMillis.remove(plane);
            return;
        }
        Notes.Lane lane = new Notes.Lane(plane, id);
        if (!notes.tryEnter(lane)) {
            // The version before this one is still in the listener.
            schedule(plane, FIRST_RETRY_MILLIS);
            return;
        }
        try {
            deliver(lane);
            retryMillis.remove(plane);
        } catch (Throwable failure) {
            retry(plane, failure);
        } finally {
            notes.leave(lane);
        }
    }

    private void deliver(Notes.Lane lane) throws Exception {
        Target plane = lane.plane();
        // Read first: the note on a plane is written before its inputs, so a successor's never slip past the check.
        Inputs inputs = latest.get(plane);
        if (notes.misled(lane)) {
            delivered.remove(plane);
            listener.gone(plane);
            notes.untold(lane);
            wake(plane);
        } else if (inputs == null) {
            delivered.remove(plane);
        } else if (isNews(plane, inputs)) {
            delivered.remove(plane);
            notes.told(lane, inputs.uid());
            listener.changed(plane, inputs);
            delivered.put(plane, inputs);
        }
    }

    /** By identity: a feed that was handed over and back may be equal, yet another version has spoken in between. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isNews(Target plane, @Nullable Inputs inputs) {
        return inputs != null && inputs != delivered.get(plane);
    }

    private void retry(Target plane, Throwable failure) {
        long millis =
                retryMillis.merge(plane, FIRST_RETRY_MILLIS, (last, first) -> Math.min(2 * last, LAST_RETRY_MILLIS));
        if (millis == FIRST_RETRY_MILLIS && !thread.isShutdown()) {
            String name = listener.getClass().getName();
            LOG.warn(
                    "{} failed on {} in {} and will be called again: {}",
                    name,
                    plane.name(),
                    plane.workspace(),
                    failure.toString());
        }
        LOG.debug("The listener's next try is in {} ms", millis, failure);
        schedule(plane, millis);
    }
}
