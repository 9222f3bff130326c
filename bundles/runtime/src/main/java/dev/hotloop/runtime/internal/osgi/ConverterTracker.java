package dev.hotloop.runtime.internal.osgi;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.conversion.Conversions;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.webhook.ConversionWebhook;
import dev.hotloop.runtime.internal.webhook.Webhook;
import dev.hotloop.runtime.spi.Conversion;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.util.tracker.BundleTracker;

/**
 * Runs the converters that jars list. A jar converts from when it starts until its classes go, so also while it is stopped:
 * without a conversion tenants could not read their objects.
 */
final class ConverterTracker extends BundleTracker<Registration> {
    private final Engine engine;
    private final Origins origins;

    ConverterTracker(BundleContext context, Engine engine, Origins origins) {
        super(context, Bundle.RESOLVED | Bundle.STARTING | Bundle.ACTIVE | Bundle.STOPPING, null);
        this.engine = engine;
        this.origins = origins;
    }

    @Override
    public @Nullable Registration addingBundle(Bundle bundle, @Nullable BundleEvent event) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        boolean onlyResolved = event != null && event.getType() == BundleEvent.RESOLVED;
        if (onlyResolved
                || wiring == null
                || bundle.getEntry(Conversion.FILE) == null
                || PlanIsolation.isPlanned(bundle)) {
            return null;
        }
        Origin origin = origins.of(bundle);
        ClassLoader loader = wiring.getClassLoader();
        engine.leaks.track(origin.id(), origin.shortName(), origin.version(), loader);
        try {
            List<Webhook> webhooks = Conversions.in(loader).values().stream()
                    .<Webhook>map(ConversionWebhook::new)
                    .toList();
            Registration registration = engine.webhookTable.registerConverters(origin, loader, webhooks);
            engine.registry.announce();
            return registration;
        } catch (IllegalArgumentException e) {
            return engine.webhookTable.reject(origin, "converters", String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void removedBundle(Bundle bundle, @Nullable BundleEvent event, Registration registration) {
        registration.close();
    }
}
