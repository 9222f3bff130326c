package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.concurrent.ConcurrentMap;

/**
 * What the versions of this bundle tell each other about feeds, through the manager's memory. Two releases share these
 * keys during a deploy, so they must not change:
 *
 * <pre>
 * plane WORKSPACE NAME           the UID of the plane that has a feed
 * told WORKSPACE NAME LISTENER   the UID of the plane that the listener was last given
 * busy WORKSPACE NAME LISTENER   present while the listener is being called
 * </pre>
 */
record Notes(ConcurrentMap<String, String> memory) {
    /** One listener's view of one plane. */
    record Lane(Target plane, long listener) {}

    void exists(Target plane, String uid) {
        memory.put(key("plane", plane), uid);
    }

    boolean exists(Target plane) {
        return memory.containsKey(key("plane", plane));
    }

    void ended(Target plane, String uid) {
        memory.remove(key("plane", plane), uid);
    }

    void told(Lane lane, String uid) {
        memory.put(key("told", lane), uid);
    }

    void untold(Lane lane) {
        memory.remove(key("told", lane));
    }

    /** Whether the listener still believes in a plane that has ended. */
    boolean misled(Lane lane) {
        String told = memory.get(key("told", lane));
        return told != null && !told.equals(memory.get(key("plane", lane.plane())));
    }

    List<Lane> toldLanes() {
        return memory.keySet().stream()
                .filter(key -> key.startsWith("told "))
                .map(key -> key.split(" ", -1))
                .map(part -> new Lane(Planes.at(part[1], part[2]), Long.parseLong(part[3])))
                .toList();
    }

    boolean tryEnter(Lane lane) {
        return memory.putIfAbsent(key("busy", lane), "") == null;
    }

    void leave(Lane lane) {
        memory.remove(key("busy", lane));
    }

    private static String key(String sort, Lane lane) {
        return key(sort, lane.plane()) + " " + lane.listener();
    }

    private static String key(String sort, Target plane) {
        return sort + " " + plane.workspace() + " " + plane.name();
    }
}
