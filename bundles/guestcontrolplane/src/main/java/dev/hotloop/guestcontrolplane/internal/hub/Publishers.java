package dev.hotloop.guestcontrolplane.internal.hub;

import dev.hotloop.contracts.guest.EventPublisher;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.runtime.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The publisher services. Among equals the newest wins, so the new version of a bidder takes over from the old. */
public final class Publishers {
    private record Ranked(long id, int ranking, EventPublisher publisher) {}

    private static final Comparator<Ranked> BEST_FIRST = Comparator.comparingInt(Ranked::ranking)
            .thenComparingLong(Ranked::id)
            .reversed();

    private final Map<Long, Ranked> byId = new ConcurrentHashMap<>();

    public void put(long id, int ranking, EventPublisher publisher) {
        byId.put(id, new Ranked(id, ranking, publisher));
    }

    public void remove(long id) {
        byId.remove(id);
    }

    /** The publishers as they are now. The copy stays good if this version stops before an event is handed over. */
    Consumer<GuestEvent> of(Target plane) {
        List<EventPublisher> ranked =
                byId.values().stream().sorted(BEST_FIRST).map(Ranked::publisher).toList();
        return event -> {
            for (EventPublisher publisher : ranked) {
                if (publisher.serves(plane)) {
                    publisher.publish(plane, event);
                    return;
                }
            }
            throw new HubException.NoPublisher("No EventPublisher serves the plane " + plane.name() + " in "
                    + plane.workspace() + ". Try again once its bidder runs.");
        };
    }
}
