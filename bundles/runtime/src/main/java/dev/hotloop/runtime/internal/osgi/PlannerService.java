package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.admin.Planner;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.lifecycle.Slot;
import dev.hotloop.runtime.internal.plan.PlannedCopy;
import dev.hotloop.runtime.internal.plan.Planning;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** The {@link Planner} service, and the planned copies that are installed. Thread-safe. */
final class PlannerService implements Planner {
    /** What a planned copy gets as {@link Handles}. A real handle would have a live controller write. */
    static final Handles NO_HANDLES = new Handles() {
        @Override
        public <S> S open(Class<S> api, Target target) {
            return api.cast(Proxy.newProxyInstance(
                    api.getClassLoader(),
                    new Class<?>[] {api},
                    (proxy, method, arguments) -> switch (method.getName()) {
                        case "equals" -> arguments[0] == proxy;
                        case "hashCode" -> System.identityHashCode(proxy);
                        case "toString" -> api.getSimpleName() + " of " + target;
                        default ->
                            throw new ApiException.Unavailable("A plan does not call " + api.getSimpleName()
                                    + " of another bundle. Skip that call if request.planning() is true.");
                    }));
        }
    };

    private final Engine engine;
    private final BundleContext runtime;
    private final Map<Long, PlannedCopy> copies = new ConcurrentHashMap<>();

    PlannerService(Engine engine, BundleContext runtime) {
        this.engine = engine;
        this.runtime = runtime;
    }

    /** Null unless the bundle is a planned copy. */
    @Nullable
    PlannedCopy copyOf(Bundle bundle) {
        return PlanIsolation.isPlanned(bundle) ? planned(bundle) : null;
    }

    void uninstalled(long bundleId) {
        copies.remove(bundleId);
    }

    @Override
    public Plan plan(
            long bundleId, List<Baseline> baselines, Workspaces where, Duration patience, Plan.Listener listener)
            throws InterruptedException {
        Bundle bundle = require(bundleId);
        Registry registry = engine.registry;
        Set<String> controllers = registry.slots().stream()
                .filter(slot -> slot.symbolicName().equals(bundle.getSymbolicName())
                        && !slot.versionsIn(slot.assignment()).isEmpty())
                .map(Slot::name)
                .collect(Collectors.toSet());
        Planning.Live live = new Planning.Live(
                engine.dispatch,
                sources -> engine.cluster.health().waitsFor(sources),
                controllers,
                registry.sourcesOf(List.of(bundle.getSymbolicName())));
        List<Planning.Baseline> running = baselines.stream()
                .map(baseline -> new Planning.Baseline(planned(require(baseline.bundleId())), baseline.where()))
                .toList();
        return new Planning(live, planned(bundle), where, listener).run(running, patience);
    }

    private Bundle require(long bundleId) {
        Bundle bundle = runtime.getBundle(bundleId);
        if (bundle == null || !PlanIsolation.isPlanned(bundle)) {
            throw new IllegalArgumentException("no planned copy has the id " + bundleId + ".");
        }
        return bundle;
    }

    private PlannedCopy planned(Bundle bundle) {
        return copies.computeIfAbsent(
                bundle.getBundleId(), id -> engine.registry.withShared(bundle.getSymbolicName(), PlannedCopy::new));
    }
}
