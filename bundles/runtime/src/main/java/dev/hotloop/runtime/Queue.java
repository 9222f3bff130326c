package dev.hotloop.runtime;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a controller feeds itself requests from outside the API; give it to {@link Definition#events}. Thread-safe and
 * unbounded. Requests keep their order, equal ones merge while they wait, and those added before the controller is
 * registered are kept. A request for an object that does not exist does nothing.
 */
public final class Queue {
    private final Set<Request> waiting = new LinkedHashSet<>();
    private @Nullable Consumer<Request> sink;

    /** Never blocks. */
    public void add(Request... requests) {
        addAll(List.of(requests));
    }

    /** @throws IllegalArgumentException if a request has neither cluster nor workspace; then none is added */
    public synchronized void addAll(Collection<Request> requests) {
        for (Request request : requests) {
            if (request.cluster().isEmpty() && request.workspace().isEmpty()) {
                throw new IllegalArgumentException("The request for '" + request.name()
                        + "' names no workspace. Make it with Request.at or Request.inCluster.");
            }
        }
        requests.forEach(sink == null ? waiting::add : sink);
    }

    /** Sends what waits, and all that comes later, to {@code receiver}, which must not block. */
    synchronized Registration drainTo(Consumer<Request> receiver) {
        if (sink != null) {
            throw new IllegalStateException("This Queue already feeds a controller. Give each controller its own.");
        }
        sink = receiver;
        waiting.forEach(receiver);
        waiting.clear();
        return () -> disconnect(receiver);
    }

    private synchronized void disconnect(Consumer<Request> receiver) {
        if (receiver.equals(sink)) {
            sink = null;
        }
    }
}
