package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.SharedState;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What the runtime holds for a bundle that was started only for a plan, in place of the registry. Thread-safe. */
public final class PlannedCopy {
    private final ConcurrentMap<String, String> memory;
    private final SharedState state;
    private final Map<String, ControllerVersion<?>> controllers = new ConcurrentSkipListMap<>();
    private final List<String> rejections = new CopyOnWriteArrayList<>();

    /** The arguments are the running version's, and are copied. */
    public PlannedCopy(Map<String, String> memory, SharedState state) {
        this.memory = new ConcurrentHashMap<>(memory);
        this.state = state.copy();
    }

    public ConcurrentMap<String, String> memory() {
        return memory;
    }

    public SharedState state() {
        return state;
    }

    public Registration register(ControllerVersion<?> version) {
        controllers.put(version.spec().name(), version);
        return () -> controllers.remove(version.spec().name(), version);
    }

    public Registration reject(String controller, String reason) {
        String rejection = "its controller " + controller + " cannot be registered: " + reason;
        rejections.add(rejection);
        return () -> rejections.remove(rejection);
    }

    /** Whether a plan would give the controller that workspace's objects. */
    public boolean serves(String controller, String workspace) {
        ControllerVersion<?> version = controllers.get(controller);
        return version != null && version.spec().scope().test(workspace);
    }

    /** A dispatcher is for work outside a reconcile, of which a plan has none. */
    public static <K> Dispatcher<K> idleDispatcher() {
        return new Dispatcher<>() {
            @Override
            public void add(String workspace, K key) {}

            @Override
            public void close() {}

            @Override
            public void cancel(Duration grace) {}
        };
    }

    /** Sorted by name. */
    List<ControllerVersion<?>> controllers() {
        return List.copyOf(controllers.values());
    }

    @Nullable
    ControllerVersion<?> controller(String name) {
        return controllers.get(name);
    }

    /** Why it cannot be planned, or empty. One controller's refusal counts for all, since a part would pass for the whole. */
    String refusal() {
        List<String> unwilling = controllers.values().stream()
                .filter(version -> !version.spec().plannable())
                .map(version -> version.spec().name())
                .toList();
        String otherwise = controllers.isEmpty()
                ? "it has no controllers."
                : unwilling.isEmpty()
                        ? ""
                        : "its controller " + String.join(", ", unwilling)
                                + " is not plannable. Add .plannable() to the"
                                + " definition, and skip any effect outside the API if request.planning() is true.";
        return rejections.stream().findFirst().orElse(otherwise);
    }
}
