package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.Source;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest inputs of the planes that this version serves. Thread-safe, and no method waits for a listener. */
public final class Feeds {
    private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);

    private final Map<Target, Inputs> latest = new ConcurrentHashMap<>();
    private final Map<Long, Delivery> deliveries = new ConcurrentHashMap<>();
    private final FeedState shared;
    private final Predicate<String> serves;
    private final Dispatcher.Factory dispatchers;

    // Guarded by this, like adding and removing a listener.
    private Duration deadline;
    private boolean closed;

    /**
     * Starts with no feeds.
     *
     * @param serves whether this version has a workspace now
     * @param deadline how long one call into a listener may take
     */
    public Feeds(SharedState state, Predicate<String> serves, Dispatcher.Factory dispatchers, Duration deadline) {
        this.dispatchers = dispatchers;
        this.shared = new FeedState(state);
        this.deadline = deadline;
        this.serves = serves;
    }

    /** Only one thread at a time may publish or forget a given plane. */
    public void publish(Target plane, Inputs inputs) {
        Inputs before = latest.get(plane);
        if (inputs.equals(before)) {
            return;
        }
        if (before == null || !before.uid().equals(inputs.uid())) {
            shared.addPlane(plane, inputs.uid());
        }
        latest.put(plane, inputs);
        LOG.debug(
                "Inputs of {} in {}: {} VMs, {} grants, DID '{}', issuer '{}', {} OpenBao status",
                plane.name(),
                plane.workspace(),
                inputs.computeVMs().size(),
                inputs.grants().size(),
                inputs.did(),
                inputs.issuer(),
                inputs.openBao().isEmpty() ? "no" : "an");
        if (before == null || !before.problems().equals(inputs.problems())) {
            inputs.problems().forEach(problem -> LOG.warn("{} in {}: {}", plane.name(), plane.workspace(), problem));
        }
        wake(plane);
    }

    /** Ends the feed of that very plane. A successor's is left alone. */
    public void forget(Target plane, String uid) {
        latest.computeIfPresent(plane, (key, inputs) -> inputs.uid().equals(uid) ? null : inputs);
        shared.removePlane(plane, uid);
        wake(plane);
    }

    /** Drops the feeds in those workspaces without telling the listeners, and says whose they were. */
    public List<Target> handOver(Predicate<String> workspaces) {
        List<Target> planes = latest.keySet().stream()
                .filter(plane -> workspaces.test(plane.workspace()))
                .toList();
        planes.forEach(latest::remove);
        planes.forEach(this::wake);
        return planes;
    }

    /** Between a hand-over and the plane's first reconcile the server is asked, so that a feed never seems to empty. */
    public Source source(Target plane, Client live) {
        return () -> {
            Inputs inputs = latest.get(plane);
            if (inputs != null || !shared.hasPlane(plane)) {
                return Optional.ofNullable(inputs);
            }
            return live.get(GuestControlPlane.class, plane.name())
                    .filter(object -> !object.metadata().deleting())
                    .map(object -> InputReader.read(object, live));
        };
    }

    /** Makes the calls that an earlier version left unmade in those workspaces. */
    public synchronized void takeOver(Predicate<String> workspaces) {
        for (FeedState.Subscription subscription : shared.toldIn(workspaces.and(serves))) {
            Delivery delivery = deliveries.get(subscription.listener());
            if (delivery == null && !closed) {
                // The listener left while no version was running.
                shared.clearTold(subscription);
            } else if (delivery != null && shared.hasUntoldDeletion(subscription)) {
                delivery.wake(subscription.plane());
            }
        }
        latest.keySet().stream()
                .filter(plane -> workspaces.test(plane.workspace()))
                .forEach(this::wake);
    }

    public synchronized void add(long id, InputListener listener) {
        if (!closed) {
            Delivery delivery = new Delivery(id, listener, latest, shared, serves, dispatchers, deadline);
            deliveries.put(id, delivery);
            latest.keySet().forEach(delivery::wake);
        }
    }

    public synchronized void remove(long id) {
        Delivery delivery = deliveries.remove(id);
        if (delivery != null) {
            delivery.cancel();
            shared.toldIn(workspace -> true).stream()
                    .filter(subscription -> subscription.listener() == id)
                    .forEach(shared::clearTold);
        }
    }

    /** To the listeners a new deadline is like a swap: they get the present inputs once more. */
    public synchronized void setDeadline(Duration changed) {
        if (!changed.equals(deadline)) {
            deadline = changed;
            Map.copyOf(deliveries).forEach((id, delivery) -> {
                delivery.close();
                add(id, delivery.listener);
            });
            takeOver(workspace -> true);
        }
    }

    /** Running calls go on until they end or pass the deadline, since a listener should not notice a swap. */
    public synchronized void close() {
        closed = true;
        deliveries.values().forEach(Delivery::close);
        deliveries.clear();
    }

    private void wake(Target plane) {
        deliveries.values().forEach(delivery -> delivery.wake(plane));
    }
}
