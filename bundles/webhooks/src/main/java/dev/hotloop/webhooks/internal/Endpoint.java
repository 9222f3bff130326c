package dev.hotloop.webhooks.internal;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.WebhookSetup;
import dev.hotloop.runtime.admin.Webhooks;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Listens from when a bundle has a webhook until none has had one for a while, and none is registered. So no kind of
 * deploy closes the port, and a tenant whose write is refused learns why. {@link #step} is for one thread, and {@link
 * #close} for any.
 */
final class Endpoint implements AutoCloseable {
    /** How often the Secret, the files and the registration are read. */
    static final Duration REFRESH = Duration.ofSeconds(5);

    private static final Duration REFRESH_WITHOUT_WEBHOOKS = Duration.ofMinutes(1);

    /**
     * @param port 0 if it does not listen
     * @param closed why it does not
     */
    record State(int port, String closed, List<String> problems) {}

    private final Webhooks webhooks;
    private final WebhookSetup setup;
    private final Certificates certificates;
    private final InstantSource clock;

    private volatile Listener.@Nullable Access access;
    private @Nullable WebhooksConfig applied;
    private String trouble = "";
    private Set<String> registered = Set.of();
    private Set<String> answered = Set.of();
    private Instant refreshed = Instant.EPOCH;
    private Instant lastNeeded = Instant.EPOCH;

    // Guarded by this.
    private @Nullable Listener listener;
    private @Nullable InetSocketAddress bound;
    private boolean closed;

    Endpoint(Webhooks webhooks, WebhookSetup setup, Path home, InstantSource clock) {
        this.webhooks = webhooks;
        this.setup = setup;
        this.certificates = new Certificates(home, setup::secret, clock);
        this.clock = clock;
    }

    /** @param settings with an address; the same object until they change */
    @SuppressWarnings("ReferenceEquality") // The proxies of settings cannot be compared otherwise.
    State step(WebhooksConfig settings) {
        Instant now = clock.instant();
        Set<String> paths = webhooks.paths();
        Duration period = paths.isEmpty() && registered.isEmpty() ? REFRESH_WITHOUT_WEBHOOKS : REFRESH;
        boolean due = settings != applied
                || !paths.equals(answered)
                || Duration.between(refreshed, now).abs().compareTo(period) >= 0;
        if (due) {
            applied = settings;
            answered = paths;
            refreshed = now;
            readRegistered();
        }
        if (!paths.isEmpty() || (port() != 0 && !registered.isEmpty())) {
            lastNeeded = now;
            if (due || port() == 0) {
                listen(settings);
            }
        } else if (now.isAfter(lastNeeded.plus(REFRESH))) {
            trouble = "";
            stopListening();
        }
        int port = port();
        List<String> problems = mismatches(paths);
        if (port != 0 && !trouble.isEmpty()) {
            problems.add("Webhooks are served with their last good settings and certificate. " + trouble);
        }
        return new State(
                port, trouble.isEmpty() ? WebhookSetup.OPENING : "Webhooks are not served. " + trouble, problems);
    }

    /** It does not listen again. Returns when the calls in flight have been answered. */
    @Override
    public synchronized void close() {
        closed = true;
        stopListening();
    }

    private void readRegistered() {
        try {
            registered = setup.registeredPaths();
        } catch (ApiException e) {
            // The runtime reports a server that does not answer.
        }
    }

    private List<String> mismatches(Set<String> paths) {
        List<String> problems = new ArrayList<>();
        registered.stream()
                .filter(path -> !paths.contains(path))
                .forEach(path -> problems.add("Tenants' writes are refused: the webhook " + path + " is registered, and"
                        + " no bundle has it. Deploy the jar that has it, or run `hotloop install --prune` with all the"
                        + " jars that run."));
        paths.stream()
                .filter(path -> !registered.contains(path) && !path.startsWith("/convert/"))
                .sorted()
                .forEach(path -> problems.add("The webhook " + path
                        + " is not registered, so nothing calls it. Run `hotloop install` with its jar. If you have"
                        + " just removed the webhook, do nothing: this ends with the probation."));
        return problems;
    }

    private void listen(WebhooksConfig settings) {
        try {
            InetSocketAddress address = new InetSocketAddress(settings.address(), settings.port());
            Callers callers = Callers.of(List.of(Objects.requireNonNullElse(settings.callers(), new String[0])));
            boolean needsCertificate = !settings.clientCa().isEmpty();
            if (!address.isUnresolved()
                    && !address.getAddress().isLoopbackAddress()
                    && callers.ranges().isEmpty()
                    && !needsCertificate) {
                throw new SetupException("Whoever reaches " + settings.address() + " could have a validator read any"
                        + " tenant's objects. Set clientCa, or set callers to the API server's addresses, in "
                        + WebhooksConfig.FILE + ".");
            }
            bind(address, new Listener.Access(certificates.load(settings), callers, needsCertificate));
            trouble = "";
        } catch (SetupException e) {
            trouble = String.valueOf(e.getMessage());
        } catch (IOException e) {
            trouble = "Cannot listen on %s:%d (%s). Correct address or port in %s."
                    .formatted(settings.address(), settings.port(), e.getMessage(), WebhooksConfig.FILE);
        }
    }

    /** The old address closes first, since the new rules may be too wide for it. */
    private synchronized void bind(InetSocketAddress address, Listener.Access next) throws IOException {
        if (!address.equals(bound)) {
            stopListening();
        }
        access = next;
        if (!closed && listener == null) {
            listener = new Listener(
                    address, () -> Objects.requireNonNull(access), new Reviews(webhooks), Listener.Limits.DEFAULT);
            bound = address;
        }
    }

    private synchronized int port() {
        return listener == null ? 0 : listener.port();
    }

    private synchronized void stopListening() {
        if (listener != null) {
            listener.close();
            listener = null;
            bound = null;
        }
    }
}
