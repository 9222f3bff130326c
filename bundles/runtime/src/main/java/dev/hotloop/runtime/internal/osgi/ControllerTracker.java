package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.plan.PlannedCopy;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.spi.ControllerSpec;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Runs every {@link Controller} in the service registry. A bundle's code is called on the thread that registers its
 * service, with no lock held, so a constructor that hangs holds up only its own start. The service is withdrawn before
 * its component is deactivated, and the drain happens right there.
 */
final class ControllerTracker extends ServiceTracker<Object, Registration> {
    private final Engine engine;
    private final Origins origins;
    private final PlannerService planner;

    ControllerTracker(BundleContext context, Engine engine, Origins origins, PlannerService planner) {
        super(context, Controller.class.getName(), null);
        this.engine = engine;
        this.origins = origins;
        this.planner = planner;
    }

    @Override
    public @Nullable Registration addingService(ServiceReference<Object> reference) {
        Bundle bundle = reference.getBundle();
        if (bundle == null) {
            return null;
        }
        Origin origin = origins.of(bundle);
        Object service = context.getService(reference);
        if (service instanceof Controller<?> controller) {
            return register(bundle, origin, controller);
        }
        String component = String.valueOf(reference.getProperty("component.name"));
        return reject(
                bundle,
                component.substring(component.lastIndexOf('.') + 1),
                "Its component " + component + " threw while it was activated. The log has the exception.");
    }

    private <T> Registration register(Bundle bundle, Origin origin, Controller<T> controller) {
        String name = controller.getClass().getSimpleName();
        try {
            ControllerSpec<T> spec = ControllerSpec.of(controller.define());
            name = spec.name();
            return BundleManager.registerWith(engine, bundle, origin, planner.copyOf(bundle), controller, spec);
        } catch (Throwable e) {
            String reason = e instanceof IllegalArgumentException
                    ? String.valueOf(e.getMessage())
                    : "Its definition failed: " + Failures.describe(e);
            return reject(bundle, name.isEmpty() ? origin.shortName() : name, reason);
        }
    }

    private Registration reject(Bundle bundle, String name, String reason) {
        PlannedCopy planned = planner.copyOf(bundle);
        return planned != null
                ? planned.reject(name, reason)
                : engine.registry.reject(origins.of(bundle), name, reason);
    }

    @Override
    public void removedService(ServiceReference<Object> reference, Registration registration) {
        registration.close();
        context.ungetService(reference);
    }
}
