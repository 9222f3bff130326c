package dev.hotloop.observability.internal;

import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.Observer;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.condition.Condition;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the recorder and the HTTP server. It starts without the runtime, so that the probes can report its absence. A change
 * of settings keeps the counters. */
@Component(
        service = {},
        configurationPid = HttpConfig.PID)
@Designate(ocd = HttpConfig.class)
public final class ObservabilityComponent {
    private static final Logger LOG = LoggerFactory.getLogger(ObservabilityComponent.class);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable Admin admin;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, target = "(osgi.condition.id=hotloop.started)")
    volatile @Nullable Condition started;

    private final Recorder recorder = new Recorder(Clock.systemUTC());
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(job -> WebServer.daemon(job, "hotloop-observability"));
    private final BundleContext context;
    private final ServiceRegistration<Observer> observer;

    // Guarded by this.
    private @Nullable HttpConfig settings;
    private @Nullable WebServer server;
    private @Nullable ServiceRegistration<?> announcement;
    private boolean problemReported;

    @Activate
    public ObservabilityComponent(BundleContext context) {
        this.context = context;
        observer = context.registerService(Observer.class, recorder, null);
    }

    @Activate
    void activate(HttpConfig first) {
        configure(first);
        var unused = timer.scheduleWithFixedDelay(this::secondPassed, 1, 1, TimeUnit.SECONDS);
    }

    @Modified
    synchronized void configure(HttpConfig next) {
        HttpConfig before = settings;
        settings = next;
        if (before == null || before.port() != next.port() || !before.address().equals(next.address())) {
            stopListening();
            listen();
        }
    }

    @Deactivate
    synchronized void deactivate() {
        settings = null;
        stopListening();
        timer.shutdownNow();
        observer.unregister();
    }

    private HostView view() {
        return new HostView(Optional.ofNullable(admin), started != null);
    }

    private void secondPassed() {
        try {
            // A port that was taken may be free by now, as when this bundle replaces an older copy of itself.
            listen();
            recorder.secondPassed(view()::controllers);
        } catch (RuntimeException e) {
            LOG.warn("Cannot take a sample for the status page", e);
        }
    }

    private synchronized void listen() {
        HttpConfig wanted = settings;
        if (wanted == null || server != null) {
            return;
        }
        try {
            server = new WebServer(
                    InetAddress.getByName(wanted.address()),
                    wanted.port(),
                    new Routes(this::view, recorder),
                    timer,
                    REQUEST_TIMEOUT);
            announce("hotloop.http.url", server.url());
            LOG.debug("Metrics, probes and the status page are at {}", server.url());
        } catch (IOException e) {
            if (!problemReported) {
                problemReported = true;
                String problem =
                        "Metrics and probes cannot listen on %s:%d (%s). Correct address or port in etc/%s.cfg."
                                .formatted(wanted.address(), wanted.port(), e.getMessage(), HttpConfig.PID);
                announce("hotloop.problem", problem);
                LOG.warn(problem);
            }
        }
    }

    private void stopListening() {
        withdraw();
        problemReported = false;
        if (server != null) {
            server.close();
            server = null;
        }
    }

    /** The shell's {@code status} shows such properties. */
    private void announce(String property, String value) {
        withdraw();
        announcement =
                context.registerService(String.class, value, FrameworkUtil.asDictionary(Map.of(property, value)));
    }

    private void withdraw() {
        if (announcement != null) {
            announcement.unregister();
            announcement = null;
        }
    }
}
