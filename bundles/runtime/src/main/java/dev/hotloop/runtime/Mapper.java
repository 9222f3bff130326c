package dev.hotloop.runtime;

import java.util.Collection;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Says which of a controller's objects an event on another object concerns. */
@ConsumerType
@FunctionalInterface
public interface Mapper<S> {
    /**
     * Called for an added object, for both states of a changed one and for the last state of a deleted one, in any
     * workspace, in order, on one thread of the controller's own. It should be quick. If it throws, every object in the
     * source's workspace is queued.
     *
     * @param source where the object is; see {@link Request#sibling} and {@link Request#all}
     */
    Collection<Request> map(Request source, S object);

    /** Called in place of {@link #map} for a state that cannot be read, as when it does not fit its class. */
    default Collection<Request> unreadable(Request source) {
        return List.of(source.all());
    }
}
