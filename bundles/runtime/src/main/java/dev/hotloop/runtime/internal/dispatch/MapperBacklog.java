package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.ControllerSpec.Watch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One workspace's events that wait for a version's mappers. Not thread-safe.
 *
 * <p>Events are kept whole up to a bound. Past it only the names of the objects are kept, once each, until the mappers
 * have caught up. Names are bounded too: past their bound, objects that came and went meanwhile share the
 * name {@link Request#ALL}.
 */
final class MapperBacklog {
    static final int MOST_EVENTS = 1000;
    static final long MOST_BYTES = 4L << 20;
    static final int MOST_NAMES = 10_000;

    sealed interface Item {}

    /** @param watch null for an update of the controller's own kind, which goes to {@link EventFilter#cause} */
    record Event(@Nullable Watch<?> watch, Change change) implements Item {}

    /**
     * An object to be mapped in the state that the cache has by then.
     *
     * @param type of its last event
     * @param unheardOf whether its first event here was its creation
     */
    record Named(@Nullable Watch<?> watch, Key key, Change.Type type, boolean unheardOf) implements Item {}

    private record Name(@Nullable Watch<?> watch, Key key) {}

    /**
     * States were left out, so it is not known which objects they would have queued.
     *
     * @param unbound whether the last of them left because the workspace unbound
     */
    record Gap(boolean unbound) implements Item {}

    /** Kept here, since the workspace may have unbound by the time that its events are mapped. */
    @Nullable
    String path;

    private final Deque<Event> events = new ArrayDeque<>();
    private final Map<Name, Named> names = new LinkedHashMap<>();
    private long bytes;
    private @Nullable Gap gap;
    private int namesSinceGap;

    void add(@Nullable Watch<?> watch, Change change) {
        boolean fits = events.isEmpty() || (events.size() < MOST_EVENTS && bytes + sizeOf(change) <= MOST_BYTES);
        if (path != null && names.isEmpty() && fits) {
            events.add(new Event(watch, change));
            bytes += sizeOf(change);
            return;
        }
        Key key = change.object().key();
        boolean removed = change.type() == Change.Type.DELETED || change.type() == Change.Type.UNBOUND;
        Name name = new Name(watch, key);
        // Nothing has been reconciled in a workspace that has no path yet, so nothing can have read the earlier states.
        if (path != null && (removed || change.before() != null)) {
            gap = new Gap(change.type() == Change.Type.UNBOUND);
        }
        Named earlier = names.get(name);
        boolean unheardOf = earlier == null ? change.type() == Change.Type.CREATED : earlier.unheardOf;
        if (removed && path == null) {
            names.remove(name);
        } else if (removed && unheardOf && names.size() > MOST_NAMES) {
            names.remove(name);
            Key all = new Key(key.cluster(), "", Request.ALL);
            names.put(new Name(watch, all), new Named(watch, all, change.type(), false));
        } else {
            names.put(name, new Named(watch, key, change.type(), unheardOf));
        }
    }

    /** Null if nothing waits. A gap comes after the names, or among them if they keep coming. */
    @Nullable
    Item poll() {
        Event event = events.poll();
        if (event != null) {
            bytes -= sizeOf(event.change);
            return event;
        }
        if (!names.isEmpty() && !(gap != null && ++namesSinceGap > MOST_EVENTS)) {
            Iterator<Named> first = names.values().iterator();
            Named name = first.next();
            first.remove();
            return name;
        }
        Gap due = gap;
        gap = null;
        namesSinceGap = 0;
        return due;
    }

    boolean isEmpty() {
        return events.isEmpty() && names.isEmpty() && gap == null;
    }

    private static long sizeOf(Change change) {
        Stored before = change.before();
        return (long) change.object().weight() + (before == null ? 0 : before.weight());
    }
}
