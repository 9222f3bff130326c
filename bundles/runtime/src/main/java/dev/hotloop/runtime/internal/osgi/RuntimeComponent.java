package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.runtime.Handles;
import dev.hotloop.runtime.Manager;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.HostInfo;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Planner;
import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.support.RuntimeConfig;
import dev.hotloop.runtime.internal.support.SettingKeys;
import dev.hotloop.runtime.internal.transport.Connector;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.hooks.service.EventListenerHook;
import org.osgi.framework.hooks.service.FindHook;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the runtime and publishes its services. Where to connect comes from the framework properties {@code
 * hotloop.kubeconfig}, {@code hotloop.context} and {@code hotloop.provider}. A setting that is not configured is taken
 * from the framework property {@code hotloop.runtime.<key>}, else it has its default.
 *
 * <p>The launcher shares no class with the runtime, which can be replaced while it runs. So {@link Admin#whenReady} is
 * also published as a {@code Supplier<CompletableFuture<String>>} of the server's URL, with the service property {@code
 * hotloop.supplies=ready}.
 */
@Component(
        immediate = true,
        service = {},
        configurationPid = RuntimeComponent.PID)
@Designate(ocd = SettingKeys.class)
public final class RuntimeComponent {
    static final String PID = "hotloop.runtime";
    private static final Logger LOG = LoggerFactory.getLogger(RuntimeComponent.class);

    private final BundleContext context;
    private final Engine engine;
    private final Origins origins = new Origins();
    private final SynchronousBundleListener bundleEvents = this::bundleChanged;
    private final ServiceTracker<Observer, Observer> observers;
    private final PlannerService planner;
    private final ServiceRegistration<?> isolation;
    private final ControllerTracker controllers;
    private final WebhookTracker webhooks;
    private final ConverterTracker converters;
    private final List<ServiceRegistration<?>> services;

    @Activate
    public RuntimeComponent(BundleContext context, Map<String, Object> configured) {
        this.context = context;
        this.engine = new Engine(
                Connector.of(
                        new Kubeconfig(
                                property(context, "hotloop.kubeconfig", ""),
                                property(context, "hotloop.context", ""),
                                System.getenv()),
                        Clock.systemUTC()),
                property(context, "hotloop.provider", "root"),
                Path.of(property(
                        context, "hotloop.home", context.getDataFile("").getPath())),
                settings(context, configured),
                Clock.systemUTC(),
                System::nanoTime);
        engine.start();
        planner = new PlannerService(engine, context);
        isolation = context.registerService(
                new String[] {FindHook.class.getName(), EventListenerHook.class.getName()},
                new PlanIsolation(context),
                null);
        webhooks = new WebhookTracker(context, engine, origins);
        context.addBundleListener(bundleEvents);
        observers = new ObserverTracker(context, engine);
        observers.open();
        converters = new ConverterTracker(context, engine, origins);
        converters.open();
        webhooks.open();
        controllers = new ControllerTracker(context, engine, origins, planner);
        controllers.open();
        Admin admin = new AdminService(engine, origins, context);
        Supplier<CompletableFuture<String>> readyServer =
                () -> admin.whenReady().thenApply(HostInfo::server);
        services = List.of(
                context.registerService(Admin.class, admin, null),
                context.registerService(
                        Supplier.class, readyServer, FrameworkUtil.asDictionary(Map.of("hotloop.supplies", "ready"))),
                context.registerService(Handles.class, new HandlesByBundle(engine.handles()), null),
                context.registerService(Webhooks.class, engine.webhooks, null),
                context.registerService(WebhookSetup.class, new WebhookSetupService(engine.cluster), null),
                context.registerService(Planner.class, planner, null),
                context.registerService(Manager.class, new Managers(engine, origins, planner), null));
    }

    @Modified
    void configure(Map<String, Object> configured) {
        try {
            engine.configure(settings(context, configured));
        } catch (IllegalArgumentException e) {
            LOG.warn("{} The runtime keeps its last good settings.", e.getMessage());
        }
    }

    /** All controllers drain at once, and before the components that they belong to lose their Manager. */
    @Deactivate
    void stop() {
        engine.registry.close();
        controllers.close();
        services.forEach(ServiceRegistration::unregister);
        webhooks.close();
        converters.close();
        observers.close();
        isolation.unregister();
        context.removeBundleListener(bundleEvents);
        engine.close();
    }

    private void bundleChanged(BundleEvent event) {
        long id = event.getBundle().getBundleId();
        switch (event.getType()) {
            case BundleEvent.STARTING ->
                engine.leaks.starting(
                        id, Origin.shortName(String.valueOf(event.getBundle().getSymbolicName())));
            case BundleEvent.UNRESOLVED -> engine.leaks.retire(id);
            case BundleEvent.INSTALLED -> webhooks.declare(event.getBundle());
            case BundleEvent.UPDATED -> {
                forget(id);
                webhooks.declare(event.getBundle());
            }
            case BundleEvent.UNINSTALLED -> {
                engine.registry.uninstalled(id);
                engine.webhookTable.uninstalled(id);
                planner.uninstalled(id);
                forget(id);
            }
            default -> {}
        }
    }

    private void forget(long bundleId) {
        origins.forget(bundleId);
        engine.leaks.retire(bundleId);
    }

    private static RuntimeConfig settings(BundleContext context, Map<String, Object> configured) {
        return RuntimeConfig.from(
                key -> configured.containsKey(key) ? configured.get(key) : context.getProperty(PID + "." + key));
    }

    private static String property(BundleContext context, String name, String otherwise) {
        String value = context.getProperty(name);
        return value == null || value.isBlank() ? otherwise : value.trim();
    }

    private record Managers(Engine engine, Origins origins, PlannerService planner) implements ServiceFactory<Manager> {
        @Override
        public Manager getService(Bundle bundle, ServiceRegistration<Manager> registration) {
            return new BundleManager(engine, bundle, origins.of(bundle), planner.copyOf(bundle));
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<Manager> registration, Manager manager) {
            ((BundleManager) manager).close();
        }
    }

    private record HandlesByBundle(Handles live) implements ServiceFactory<Handles> {
        @Override
        public Handles getService(Bundle bundle, ServiceRegistration<Handles> registration) {
            return PlanIsolation.isPlanned(bundle) ? PlannerService.NO_HANDLES : live;
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<Handles> registration, Handles handles) {}
    }

    private static final class ObserverTracker extends ServiceTracker<Observer, Observer> {
        private final Engine engine;

        ObserverTracker(BundleContext context, Engine engine) {
            super(context, Observer.class, null);
            this.engine = engine;
        }

        @Override
        public @Nullable Observer addingService(ServiceReference<Observer> reference) {
            Observer observer = context.getService(reference);
            if (observer != null) {
                engine.observers.add(observer);
            }
            return observer;
        }

        @Override
        public void removedService(ServiceReference<Observer> reference, Observer observer) {
            engine.observers.remove(observer);
            context.ungetService(reference);
        }
    }
}
