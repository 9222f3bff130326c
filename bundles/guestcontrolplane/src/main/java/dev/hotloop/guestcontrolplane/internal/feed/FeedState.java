package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.contracts.guest.Planes;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.Table;
import dev.hotloop.runtime.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What all versions of this bundle know together about feeds. Thread-safe. */
final class FeedState {
    /** One listener and one plane. */
    record Subscription(long listener, String workspace, String name) {
        Subscription(long listener, Target plane) {
            this(listener, plane.workspace(), plane.name());
        }

        Target plane() {
            return Planes.at(workspace, name);
        }
    }

    private final SharedState state;

    /** The UIDs of the planes that have a feed, by name. */
    private final Table<String, String> planes;

    /** The UID of the plane whose inputs the listener was last given. */
    private final Table<Subscription, String> told;

    FeedState(SharedState state) {
        this.state = state;
        planes = state.table("planes", String.class, String.class);
        told = state.table("told", Subscription.class, String.class);
    }

    void addPlane(Target plane, String uid) {
        planes.put(plane.workspace(), plane.name(), uid);
    }

    boolean hasPlane(Target plane) {
        return planes.get(plane.workspace(), plane.name()).isPresent();
    }

    /** A successor is left alone. */
    void removePlane(Target plane, String uid) {
        planes.update(plane.workspace(), plane.name(), known -> known.filter(other -> !other.equals(uid)));
    }

    void setTold(Subscription subscription, String uid) {
        told.put(subscription.workspace(), subscription, uid);
    }

    void clearTold(Subscription subscription) {
        told.remove(subscription.workspace(), subscription);
    }

    /** Whether the plane that the listener was last given has been deleted. */
    boolean hasUntoldDeletion(Subscription subscription) {
        Optional<String> last = told.get(subscription.workspace(), subscription);
        return last.isPresent() && !last.equals(planes.get(subscription.workspace(), subscription.name()));
    }

    List<Subscription> toldIn(Predicate<String> workspaces) {
        return told.workspaces().stream()
                .filter(workspaces)
                .flatMap(workspace -> told.in(workspace).keySet().stream())
                .toList();
    }

    /** The right to call the listener about the plane. Empty while another version's call is running. */
    Optional<Registration> tryLock(Subscription subscription) {
        return state.tryLock("call", subscription);
    }
}
