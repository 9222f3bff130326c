package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.guestcontrolplane.internal.feed.FeedState.Subscription;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one listener up to date, with one call at a time in each workspace. Values are not queued: each call takes the
 * plane's inputs as they are by then, so a slow listener costs no memory and never gets an older value after a newer.
 */
final class Delivery {
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LAST_RETRY = Duration.ofSeconds(30);
    /** While the listener has failed on this many deletions in a workspace, it gets no inputs there. */
    static final int MOST_DELETIONS = 1000;

    final InputListener listener;
    private final long id;
    private final Map<Target, Inputs> latest;
    private final FeedState shared;
    private final Predicate<String> serves;
    private final Dispatcher<Target> calls;
    private final Map<Target, Inputs> delivered = new ConcurrentHashMap<>();

    /** By workspace, the names of the planes whose deletion the listener has failed on. */
    private final Map<String, Set<String>> refusedDeletions = new ConcurrentHashMap<>();

    /** Guarded by this. */
    private boolean closed;

    Delivery(
            long id,
            InputListener listener,
            Map<Target, Inputs> latest,
            FeedState shared,
            Predicate<String> serves,
            Dispatcher.Factory dispatchers,
            Duration deadline) {
        this.id = id;
        this.listener = listener;
        this.latest = latest;
        this.shared = shared;
        this.serves = serves;
        calls = dispatchers.create(
                listener.getClass().getName(),
                new Dispatcher.Options(1, deadline, FIRST_RETRY, LAST_RETRY),
                this::deliver);
    }

    /** Looks at the plane soon, ending any back-off. Synchronized so that a hand-over waits for {@link #nextInputs}. */
    synchronized void wake(Target plane) {
        calls.add(plane.workspace(), plane);
    }

    /** Begins no more calls. */
    synchronized void close() {
        closed = true;
        calls.close();
    }

    /** Also interrupts the calls that are running. */
    void cancel() {
        close();
        calls.cancel(Duration.ZERO);
    }

    private Result deliver(Target plane) throws Exception {
        if (!serves.test(plane.workspace())) {
            delivered.remove(plane);
            refusedDeletions.remove(plane.workspace());
            return Result.done();
        }
        Subscription subscription = new Subscription(id, plane);
        if (refusedDeletions.getOrDefault(plane.workspace(), Set.of()).size() >= MOST_DELETIONS
                && latest.containsKey(plane)
                && !shared.hasUntoldDeletion(subscription)) {
            // A plane of which the listener never hears leaves no deletion to keep.
            return Result.waiting("too many deletions wait", LAST_RETRY);
        }
        Optional<Registration> lock = shared.tryLock(subscription);
        if (lock.isEmpty()) {
            return Result.waiting("another version's call is running", FIRST_RETRY);
        }
        Thread.currentThread().setContextClassLoader(listener.getClass().getClassLoader());
        try (Registration held = lock.get()) {
            Inputs inputs = nextInputs(plane, subscription);
            if (inputs != null) {
                listener.changed(plane, inputs);
                delivered.put(plane, inputs);
            } else if (shared.hasUntoldDeletion(subscription)) {
                delivered.remove(plane);
                tellGone(plane);
                shared.clearTold(subscription);
                wake(plane);
            }
        }
        return Result.done();
    }

    private void tellGone(Target plane) throws Exception {
        Set<String> refused =
                refusedDeletions.computeIfAbsent(plane.workspace(), none -> ConcurrentHashMap.newKeySet());
        refused.add(plane.name());
        listener.gone(plane);
        refused.remove(plane.name());
        refusedDeletions.remove(plane.workspace(), Set.of());
    }

    /** The inputs to deliver now, noted as told. Null if the listener has them, or must hear of a deletion first. */
    // A feed that was handed over and back may be equal, yet another version has called the listener in between.
    @SuppressWarnings("ReferenceEquality")
    private synchronized @Nullable Inputs nextInputs(Target plane, Subscription subscription) {
        // A plane is noted before its inputs are stored. Reading them first therefore means that the check below
        // holds back a recreated plane's inputs until the deletion has been reported.
        Inputs inputs = latest.get(plane);
        if (inputs != null && inputs == delivered.get(plane)) {
            return null;
        }
        delivered.remove(plane);
        if (inputs == null || closed || shared.hasUntoldDeletion(subscription)) {
            return null;
        }
        shared.setTold(subscription, inputs.uid());
        return inputs;
    }
}
