package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Registration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who hear of one store's changes. One that fails harms no other. Thread-safe. */
final class Listeners {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final List<Consumer<Change>> all = new CopyOnWriteArrayList<>();

    /** @param known the objects of which it is told first */
    Registration add(Consumer<Change> listener, List<Stored> known) {
        known.forEach(object -> tell(listener, new Change(Change.Type.KNOWN, object)));
        all.add(listener);
        return () -> all.remove(listener);
    }

    void tell(Change change) {
        for (Consumer<Change> listener : all) {
            tell(listener, change);
        }
    }

    private static void tell(Consumer<Change> listener, Change change) {
        try {
            listener.accept(change);
        } catch (Throwable failure) {
            Key key = change.object().key();
            LOG.error("A listener failed on {} in {}", key, key.cluster(), failure);
        }
    }
}
