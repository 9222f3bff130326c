package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.internal.cache.Change;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.Reading;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Decides which updates wake a controller. */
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
        return !spec.everyChange()
                && (spec.only() != null
                        || spec.onChange() != null
                        || !spec.finalizer().isEmpty());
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
            BiPredicate<T, T> onChange = spec.onChange();
            if (onChange != null
                    && onChange.test(Objects.requireNonNull(change.before()).decode(spec.kind()), object)) {
                return "changed";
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

    /** Whether an event of a watched kind goes on to the mappers. Runs the bundle's code. */
    static boolean isMapped(ControllerSpec<?> spec, Kind<?> watched, Change change) {
        Stored before = change.before();
        if (before == null || change.late()) {
            return true;
        }
        boolean tested = false;
        for (Reading reading : spec.readings()) {
            if (reading instanceof Reading.WakesWhen<?> test && reading.concerns(watched)) {
                if (passes(test, before, change.object())) {
                    return true;
                }
                tested = true;
            }
        }
        return !tested || !before.hasSameController(change.object());
    }

    private static <S> boolean passes(Reading.WakesWhen<S> test, Stored before, Stored after) {
        try {
            return test.test().test(before.decode(test.kind()), after.decode(test.kind()));
        } catch (Throwable failure) {
            // A state was not kept or does not fit, or the test failed. A needless reconcile does less harm than none.
            return true;
        }
    }
}
