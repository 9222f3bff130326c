package dev.hotloop.runtime.spi;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.ErrorHandler;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Mapper;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Task;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A controller's definition as data, with the defaults filled in.
 *
 * @param workers 0 if the definition does not say
 * @param finalizer empty for none
 * @param kept what the runtime keeps for this version of the controller, and drops with it
 */
public record ControllerSpec<T>(
        String name,
        Kind<T> kind,
        boolean everyChange,
        boolean plannable,
        List<Watch<?>> watches,
        List<OwnedOn> ownedElsewhere,
        List<Reading> readings,
        @Nullable BiPredicate<T, T> onChange,
        List<RequestSource> queues,
        int workers,
        String fieldManager,
        Predicate<String> scope,
        @Nullable Predicate<T> only,
        String finalizer,
        @Nullable Reconciler<T> cleanUp,
        Gone.@Nullable WithReason<T> gone,
        ErrorHandler<T> onError,
        ConcurrentMap<Class<?>, Object> kept,
        Duration backoffBase,
        Duration backoffMax,
        List<NamedTask> tasks,
        List<Offer<?>> offers,
        @Nullable Consumer<Predicate<String>> handOver,
        @Nullable Consumer<Predicate<String>> takeOver) {
    /** The most reconciles at once if the definition does not say, and how far hung ones may exceed what it says. */
    public static final int MOST_WORKERS = 512;

    /** @throws IllegalArgumentException if no export is known for the controller's kind */
    public static <T> ControllerSpec<T> of(SpecProvider<T> definition) {
        ControllerSpec<T> spec = definition.spec();
        Stage stage = Stage.of(spec.kind.export());
        if (stage != null) {
            stage.check(spec);
        }
        return spec;
    }

    /** The stated number of workers, or else the most that the default allows. */
    public int mostWorkers() {
        return workers == 0 ? MOST_WORKERS : workers;
    }

    /** The kinds of its children on that cluster. */
    public List<Kind<?>> kindsOn(String cluster) {
        return ownedElsewhere.stream()
                .filter(owned -> owned.cluster.equals(cluster))
                .<Kind<?>>map(OwnedOn::kind)
                .toList();
    }

    /** Whether the object passes {@code only}. */
    public boolean accepts(T object) {
        return only == null || only.test(object);
    }

    /** @param ownerOnly whether the mapper reads nothing of an object but its controlling owner */
    public record Watch<S>(Kind<S> kind, Mapper<S> mapper, boolean ownerOnly) {}

    /** A kind of children on another cluster. */
    public record OwnedOn(String cluster, Kind<Untyped> kind) {}

    public record NamedTask(String name, Task task) {}

    public record Offer<S>(Class<S> api, BiFunction<Target, Client, S> factory) {}

    @FunctionalInterface
    public interface RequestSource {
        /** Sends what waits, and all that comes later, to {@code receiver}, which must not block. */
        Registration drainTo(Consumer<Request> receiver);
    }
}
