package dev.hotloop.runtime;

import java.util.Collection;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Says which of a controller's objects an event on another object concerns. */
@ConsumerType
@FunctionalInterface
public interface Mapper<S> {
    /**
     * Called for an added object, for both states of a changed one and for the last state of a deleted one. Calls for one
     * workspace come in order, and several workspaces are mapped at once. It should be quick: it is interrupted after ten
     * seconds. If it throws, every object in the source's workspace is queued.
     *
     * <p>If a workspace's mappers fall 1,000 events or 4 MiB behind, only each object's newest state is mapped, and every
     * object in the workspace is queued.
     *
     * @param source where the object is; see {@link Request#sibling} and {@link Request#all}
     */
    Collection<Request> map(Request source, S object);

    /**
     * Called in place of {@link #map} for a state that does not fit its class, or for a deleted one that was not kept
     * because the mappers had fallen behind. Over 10,000 objects behind, the name can be {@link Request#ALL}.
     */
    default Collection<Request> unreadable(Request source) {
        return List.of(source.all());
    }
}
