package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which updates to an object of a controller's own kind are reconciled. */
final class EventFilter {
    private EventFilter() {}

    /** Runs no bundle's code and decodes nothing, so it may be called on a watch's thread. */
    static boolean alwaysWakes(Change change) {
        Stored before = change.before();
        Stored after = change.object();
        return before == null
                || change.late()
                || after.generation() == 0
                || before.generation() != after.generation()
                || before.deleting() != after.deleting()
                // After a schema change or a restore of the server, an equal generation can have another spec.
                || after.version() <= before.version();
    }

    /** Whether {@link #cause} can be other than null for this controller. */
    static boolean inspects(ControllerSpec<?> spec) {
        return !spec.everyChange() && (spec.only() != null || !spec.finalizer().isEmpty());
    }

    /**
     * Why an update of only metadata or status must be reconciled, or null if it need not be. Runs the bundle's code.
     */
    static <T> @Nullable String cause(ControllerSpec<T> spec, Change change) {
        try {
            T object = change.object().decode(spec.kind());
            if (!spec.accepts(object)) {
                return null;
            }
            if (spec.only() != null
                    && !spec.accepts(Objects.requireNonNull(change.before()).decode(spec.kind()))) {
                return "it came to pass the controller's filter";
            }
            boolean stripped = !spec.finalizer().isEmpty()
                    && !change.object().deleting()
                    && !Meta.of(object).finalizers().contains(spec.finalizer());
            return stripped ? "its finalizer is missing" : null;
        } catch (Throwable failure) {
            // If the new state is at fault, the reconcile fails in the same way and reports it.
            return "changed";
        }
    }
}
