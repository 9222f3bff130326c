package dev.hotloop.guestcontrolplane.internal.feed;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The objects of one kind in one workspace, decoded once. Only those that changed are read again. Thread-safe. */
final class DecodedList<T extends Resource> {
    private final Class<T> kind;
    private final UnaryOperator<T> normalize;
    private final Set<String> changed = ConcurrentHashMap.newKeySet();

    /** By name. Guarded by this. */
    private final SortedMap<String, T> objects = new TreeMap<>();

    /** An immutable copy of {@link #objects}, or null if they have changed since. */
    private @Nullable List<T> snapshot;

    DecodedList(Class<T> kind, UnaryOperator<T> normalize) {
        this.kind = kind;
        this.normalize = normalize;
    }

    /** Has the next {@link #read} look at the object, or at all that it has for {@link Request#ALL}. Never blocks. */
    void changed(String name) {
        changed.add(name);
    }

    /**
     * The objects, sorted by name. It is the same list as before unless one of them differs.
     *
     * @throws ApiException.Invalid while one of them cannot be decoded
     */
    synchronized List<T> read(Client client) {
        // Listing also covers a workspace that has just bound the export, whose objects had their events earlier.
        if (objects.isEmpty()) {
            changed.clear();
            InputReader.list(client, kind).forEach(object -> set(object.name(), Optional.of(normalize.apply(object))));
        } else {
            update(client);
        }
        if (snapshot == null) {
            snapshot = List.copyOf(objects.values());
        }
        return snapshot;
    }

    /** An object that cannot be read stays marked, so every read fails until it is corrected or deleted. */
    private void update(Client client) {
        if (changed.remove(Request.ALL)) {
            changed.addAll(objects.keySet());
        }
        RuntimeException failure = null;
        for (String name : List.copyOf(changed)) {
            changed.remove(name);
            try {
                set(name, InputReader.get(client, kind, name).map(normalize));
            } catch (RuntimeException e) {
                changed.add(name);
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void set(String name, Optional<T> object) {
        if (!object.equals(Optional.ofNullable(objects.get(name)))) {
            snapshot = null;
            object.ifPresentOrElse(present -> objects.put(name, present), () -> objects.remove(name));
        }
    }
}
