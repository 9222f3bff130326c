package dev.hotloop.webhooks.internal;

import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.admin.Webhooks;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link Endpoint} while the setting {@code address} is given, and publishes its state as service properties. */
@Component(
        service = {},
        configurationPid = WebhooksConfig.PID)
@Designate(ocd = WebhooksConfig.class)
public final class WebhooksComponent {
    private static final Logger LOG = LoggerFactory.getLogger(WebhooksComponent.class);
    private static final String PORT = "hotloop.webhooks.port";
    private static final String PROBLEM = "hotloop.problem";
    private static final String NO_ADDRESS = "A bundle has webhooks, and this host does not serve them. Set address in "
            + WebhooksConfig.FILE + ", as docs/webhooks.md describes.";

    private final BundleContext context;
    private final Webhooks webhooks;
    private final WebhookSetup setup;
    private final SynchronousBundleListener stopping = this::bundleChanged;

    // Guarded by this.
    private final Map<Map.Entry<String, String>, ServiceRegistration<?>> announced = new HashMap<>();
    private @Nullable Endpoint endpoint;
    private WebhooksConfig settings;

    @Activate
    public WebhooksComponent(
            BundleContext context, WebhooksConfig first, @Reference Webhooks webhooks, @Reference WebhookSetup setup) {
        this.context = context;
        this.webhooks = webhooks;
        this.setup = setup;
        this.settings = first;
        context.addBundleListener(stopping);
        configure(first);
    }

    @Modified
    synchronized void configure(WebhooksConfig next) {
        settings = next;
        if (next.address().isEmpty()) {
            stop(NO_ADDRESS);
        } else if (endpoint == null) {
            Path home = Path.of(Objects.requireNonNullElse(context.getProperty("hotloop.home"), ""));
            Endpoint started = new Endpoint(webhooks, setup, home, InstantSource.system());
            endpoint = started;
            announce(Set.of(Map.entry(WebhookSetup.CLOSED, WebhookSetup.OPENING)));
            Thread thread = new Thread(() -> run(started), "hotloop-webhooks");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Deactivate
    synchronized void deactivate() {
        context.removeBundleListener(stopping);
        stop(WebhookSetup.OPENING);
        announce(Set.of());
    }

    /** The framework tells of its own stop before it stops any bundle, so the calls in flight still find their webhooks. */
    private void bundleChanged(BundleEvent event) {
        if (event.getType() == BundleEvent.STOPPING && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
            stop("The port for webhooks has closed.");
        }
    }

    private synchronized void stop(String reason) {
        announce(Set.of(Map.entry(WebhookSetup.CLOSED, reason)));
        if (endpoint != null) {
            endpoint.close();
            endpoint = null;
        }
    }

    private void run(Endpoint own) {
        try {
            for (WebhooksConfig current = settingsFor(own); current != null; current = settingsFor(own)) {
                CompletableFuture<Void> change = webhooks.nextChange();
                try {
                    if (hasStarted()) {
                        announce(own, own.step(current));
                    }
                } catch (RuntimeException e) {
                    if (settingsFor(own) != null) {
                        LOG.warn("Cannot look after the port for webhooks", e);
                    }
                }
                await(change);
            }
        } catch (InterruptedException | ExecutionException | CancellationException e) {
            LOG.debug("The runtime has stopped");
        }
    }

    private static void await(CompletableFuture<Void> change) throws InterruptedException, ExecutionException {
        try {
            change.get(1, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            // Files, the Secret and the settings give no signal.
        }
    }

    /** Null once that endpoint has been stopped. */
    private synchronized @Nullable WebhooksConfig settingsFor(Endpoint own) {
        return own.equals(endpoint) ? settings : null;
    }

    /** Until then a bundle's webhooks may be missing, or be those of a version that a deployed one replaces. */
    private boolean hasStarted() {
        try {
            return context.getAllServiceReferences(null, "(osgi.condition.id=hotloop.started)") != null
                    && context.getAllServiceReferences(null, "(hotloop.starting=*)") == null;
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        }
    }

    private synchronized void announce(Endpoint own, Endpoint.State state) {
        if (own.equals(endpoint)) {
            Set<Map.Entry<String, String>> properties = new HashSet<>();
            properties.add(
                    state.port() == 0
                            ? Map.entry(WebhookSetup.CLOSED, state.closed())
                            : Map.entry(PORT, String.valueOf(state.port())));
            state.problems().forEach(problem -> properties.add(Map.entry(PROBLEM, problem)));
            announce(properties);
        }
    }

    /** Adds before it withdraws, so that the host does not look ready between two reasons. */
    private void announce(Set<Map.Entry<String, String>> properties) {
        for (Map.Entry<String, String> property : properties) {
            if (!announced.containsKey(property)) {
                announced.put(
                        property,
                        context.registerService(
                                String.class,
                                property.getValue(),
                                FrameworkUtil.asDictionary(Map.ofEntries(property))));
                if (property.getKey().equals(PROBLEM)) {
                    LOG.warn(property.getValue());
                } else if (property.getKey().equals(PORT)) {
                    LOG.info("Webhooks are served on {}, port {}", settings.address(), property.getValue());
                }
            }
        }
        for (Map.Entry<String, String> property : Set.copyOf(announced.keySet())) {
            if (!properties.contains(property)) {
                Objects.requireNonNull(announced.remove(property)).unregister();
            }
        }
    }
}
