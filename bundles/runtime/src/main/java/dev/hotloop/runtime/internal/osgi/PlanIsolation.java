package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.admin.Planner;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.hooks.service.EventListenerHook;
import org.osgi.framework.hooks.service.FindHook;
import org.osgi.framework.hooks.service.ListenerHook;

/**
 * Keeps a planned copy of a bundle apart in the service registry. No other bundle sees its services, except that the
 * runtime sees its controllers. And it does not see those of its own bundle's other versions, which its components would
 * bind in place of their own.
 */
record PlanIsolation(BundleContext runtime) implements FindHook, EventListenerHook {

    static boolean isPlanned(Bundle bundle) {
        return bundle.getLocation().contains(Planner.MARK);
    }

    @Override
    public void find(
            BundleContext context,
            @Nullable String name,
            @Nullable String filter,
            boolean allServices,
            Collection<ServiceReference<?>> references) {
        references.removeIf(service -> isHidden(service, context));
    }

    @Override
    public void event(ServiceEvent event, Map<BundleContext, Collection<ListenerHook.ListenerInfo>> listeners) {
        listeners.keySet().removeIf(context -> isHidden(event.getServiceReference(), context));
    }

    private boolean isHidden(ServiceReference<?> service, BundleContext from) {
        Bundle provider = service.getBundle();
        Bundle user;
        try {
            user = from.getBundle();
        } catch (IllegalStateException stopped) {
            return false;
        }
        if (provider == null || provider.equals(user)) {
            return false;
        }
        if (isPlanned(provider)) {
            List<String> types = List.of((String[]) service.getProperty(Constants.OBJECTCLASS));
            return !(from.equals(runtime) && types.contains(Controller.class.getName()));
        }
        return Objects.equals(provider.getSymbolicName(), user.getSymbolicName()) && isPlanned(user);
    }
}
