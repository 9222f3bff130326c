package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.webhook.WebhookServices;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.util.tracker.ServiceTracker;

/** Gives the runtime every webhook in the service registry, except those of planned copies. */
final class WebhookTracker extends ServiceTracker<Object, Registration> {
    private static final List<String> INTERFACES =
            WebhookServices.INTERFACES.stream().map(Class::getName).toList();
    private static final Pattern COMPONENT_NAME = Pattern.compile("component\\s[^>]*?\\bname=\"([^\"]+)\"");

    private final Engine engine;
    private final Origins origins;

    WebhookTracker(BundleContext context, Engine engine, Origins origins) {
        super(context, filter(), null);
        this.engine = engine;
        this.origins = origins;
    }

    @Override
    public void open() {
        List.of(context.getBundles()).forEach(this::declare);
        super.open();
    }

    /** Tells the runtime which webhooks to expect of a jar, before any of them has started. */
    void declare(Bundle bundle) {
        if (!PlanIsolation.isPlanned(bundle)) {
            engine.webhookTable.declare(
                    bundle.getBundleId(),
                    String.valueOf(bundle.getSymbolicName()),
                    componentsOf(bundle),
                    () -> bundle.getState() == Bundle.ACTIVE);
        }
    }

    @Override
    public @Nullable Registration addingService(ServiceReference<Object> reference) {
        Bundle bundle = reference.getBundle();
        if (bundle == null || PlanIsolation.isPlanned(bundle)) {
            return null;
        }
        Origin origin = origins.of(bundle);
        Object service = context.getService(reference);
        String component = Objects.toString(
                reference.getProperty("component.name"),
                service == null ? "" : service.getClass().getName());
        if (service == null) {
            String reason = "Its component " + component + " threw while it was activated. The log has the exception.";
            return engine.webhookTable.reject(origin, component, reason);
        }
        ClassLoader loader = bundle.adapt(BundleWiring.class).getClassLoader();
        engine.leaks.track(origin.id(), origin.shortName(), origin.version(), loader);
        try {
            return engine.webhookTable.register(origin, component, loader, WebhookServices.webhooksOf(service));
        } catch (RuntimeException | LinkageError e) {
            String reason =
                    e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : Failures.describe(e);
            return engine.webhookTable.reject(origin, component, reason);
        }
    }

    @Override
    public void removedService(ServiceReference<Object> reference, Registration registration) {
        registration.close();
        context.ungetService(reference);
    }

    /** Reads the jar's component descriptions itself, since SCR knows them only while the bundle is active. */
    private static Set<String> componentsOf(Bundle bundle) {
        boolean hasComponents =
                bundle.getState() != Bundle.UNINSTALLED && bundle.getHeaders("").get("Service-Component") != null;
        Enumeration<String> files = hasComponents ? bundle.getEntryPaths("OSGI-INF") : null;
        Set<String> components = new TreeSet<>();
        for (String file : files == null ? List.<String>of() : Collections.list(files)) {
            String xml = file.endsWith(".xml") ? read(bundle, file).replace('\'', '"') : "";
            Matcher name = COMPONENT_NAME.matcher(xml);
            if (name.find() && INTERFACES.stream().anyMatch(api -> xml.contains("provide interface=\"" + api + "\""))) {
                components.add(name.group(1));
            }
        }
        return components;
    }

    private static String read(Bundle bundle, String file) {
        try (InputStream in = bundle.getEntry(file).openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Filter filter() {
        try {
            return FrameworkUtil.createFilter(INTERFACES.stream()
                    .map(api -> "(objectClass=" + api + ")")
                    .collect(Collectors.joining("", "(|", ")")));
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
