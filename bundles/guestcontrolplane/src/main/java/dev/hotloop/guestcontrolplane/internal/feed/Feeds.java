package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.guest.Source;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest inputs of the planes that this version serves. Thread-safe, and no method waits for a listener. */
public final class Feeds {
    private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);
    private static final long SWEEP_MILLIS = 1000;

    private final Map<Target, Inputs> latest = new ConcurrentHashMap<>();
    private final Map<Long, Delivery> deliveries = new ConcurrentHashMap<>();
    private final Notes notes;
    private final Predicate<String> serves;

    /**
     * Starts with no feeds.
     *
     * @param memory shared by all versions
     * @param serves whether this version has a workspace now
     */
    public Feeds(ConcurrentMap<String, String> memory, Predicate<String> serves) {
        this.notes = new Notes(memory);
        this.serves = serves;
    }

    /** Only one thread at a time may publish or forget a given plane. */
    public void publish(Target plane, Inputs inputs) {
        Inputs before = latest.get(plane);
        if (inputs.equals(before)) {
            return;
        }
        notes.exists(plane, inputs.uid());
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
        notes.ended(plane, uid);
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
            if (inputs != null || !notes.exists(plane)) {
                return Optional.ofNullable(inputs);
            }
            return live.get(GuestControlPlane.class, plane.name())
                    .filter(object -> !object.metadata().deleting())
                    .map(object -> InputReader.read(object, live));
        };
    }

    public void add(long id, InputListener listener) {
        Delivery delivery = new Delivery(id, listener, latest, notes, serves);
        deliveries.put(id, delivery);
        latest.keySet().forEach(delivery::wake);
    }

    public void remove(long id) {
        Delivery delivery = deliveries.remove(id);
        if (delivery != null) {
            delivery.abort();
        }
    }

    /** Runs until interrupted. It finds what no event announces: calls that an earlier version left unmade. */
    public void keepDelivering() throws InterruptedException {
        while (true) {
            sweep();
            Thread.sleep(SWEEP_MILLIS);
        }
    }

    /** Calls that are under way run to their end, since a listener should not notice a swap. */
    public void close() {
        deliveries.values().forEach(Delivery::finish);
        deliveries.clear();
    }

    void sweep() {
        for (Notes.Lane lane : notes.toldLanes()) {
            Delivery delivery = deliveries.get(lane.listener());
            if (delivery != null) {
                delivery.catchUp(lane.plane());
            } else if (serves.test(lane.plane().workspace())) {
                notes.untold(lane);
            }
        }
        deliveries.values().forEach(delivery -> latest.keySet().forEach(delivery::catchUp));
    }

    private void wake(Target plane) {
        deliveries.values().forEach(delivery -> delivery.wake(plane));
    }
}
