package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.lifecycle.Registry;
import dev.hotloop.runtime.internal.routing.Choice;
import dev.hotloop.runtime.internal.webhook.WebhookVersion.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The webhooks of all installed versions, and which of them answer for a workspace. Thread-safe. No bundle's code runs
 * under its lock, and no other lock is taken under it.
 */
public final class WebhookTable {
    private final Registry registry;
    private final Duration longestCall;
    private final Map<Long, WebhookVersion> versions = new TreeMap<>();
    /** By bundle id. They need no component, so they answer whatever the state of their version. */
    private final NavigableMap<Long, Service> converters = new TreeMap<>();
    /** By bundle id, until it is uninstalled. So a conversion waits while a jar is updated in place. */
    private final Map<Long, List<String>> conversionPaths = new TreeMap<>();

    /** @param longestCall how long a service that leaves waits for its calls */
    public WebhookTable(Registry registry, Duration longestCall) {
        this.registry = registry;
        this.longestCall = longestCall;
    }

    /**
     * Notes a jar that has been installed or updated.
     *
     * @param components those that it declares as webhooks
     */
    public synchronized void declare(
            long bundleId, String symbolicName, Set<String> components, BooleanSupplier started) {
        if (components.isEmpty()) {
            versions.remove(bundleId);
        } else {
            versions.put(bundleId, new WebhookVersion(bundleId, symbolicName, components, started));
        }
    }

    /** Call this after the registry has stopped choosing the version, which would else pass for one without rules. */
    public synchronized void uninstalled(long bundleId) {
        conversionPaths.remove(bundleId);
        versions.remove(bundleId);
    }

    /** Closing the result waits for the calls in flight, so that they end before their component is deactivated. */
    public Registration register(
            Origin origin, String component, @Nullable ClassLoader loader, List<Webhook> webhooks) {
        for (Webhook webhook : webhooks) {
            if (webhook instanceof AdmissionWebhook<?> admission) {
                origin.rights().admit(admission.kind(), List.of(admission.kind()));
            }
        }
        return add(new Service(origin, component, loader, webhooks, ""));
    }

    /** Closing the result waits for the calls in flight, so that they end before the jar's classes go. */
    public synchronized Registration registerConverters(Origin origin, ClassLoader loader, List<Webhook> webhooks) {
        Service service = new Service(origin, "The converter of " + origin.shortName(), loader, webhooks, "");
        converters.put(origin.id(), service);
        conversionPaths.put(origin.id(), webhooks.stream().map(Webhook::path).toList());
        return () -> {
            synchronized (this) {
                converters.remove(origin.id(), service);
            }
            awaitCalls(service);
        };
    }

    /** The version answers nothing until the result is closed. */
    public Registration reject(Origin origin, String component, String reason) {
        return add(new Service(origin, component, null, List.of(), reason));
    }

    /** One for each installed version that has webhooks. */
    public synchronized List<Readiness> readiness() {
        return versions.values().stream().map(WebhookVersion::readiness).toList();
    }

    /** Why a started bundle refuses every write. A new version that has no workspace yet is left out. */
    public synchronized List<String> problems() {
        return versions.values().stream()
                .filter(version -> version.started.getAsBoolean() && !version.isComplete())
                .filter(version -> List.of(Choice.NOBODY, version.bundleId)
                        .contains(registry.choice(version.symbolicName).main()))
                .map(WebhookVersion::readiness)
                .map(readiness -> readiness.controller() + ": " + readiness.detail())
                .toList();
    }

    synchronized Set<String> paths() {
        Stream<String> admission = versions.values().stream()
                .flatMap(version -> version.services.stream())
                .flatMap(service -> service.webhooks.stream())
                .map(Webhook::path);
        return Stream.concat(admission, conversionPaths.values().stream().flatMap(List::stream))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Empty if no installed version has had a webhook at the path. */
    synchronized Optional<String> exportOf(String path) {
        if (conversionPaths.values().stream().anyMatch(paths -> paths.contains(path))) {
            return Optional.of("");
        }
        return having(path).map(version -> version.exports.get(path)).findAny();
    }

    /**
     * The services at the review's path, of each bundle's version that serves the workspace. Give them to {@link
     * #release}. A version that has no such webhook adds none: it is older or newer than the rule.
     *
     * @throws ApiException.Unavailable if such a version cannot answer now
     */
    synchronized List<Service> acquire(Review review, String workspace) {
        String path = review.path();
        if (review.isConversion()) {
            Service converter = converterAt(path);
            converter.calls++;
            return List.of(converter);
        }
        List<String> bundles = having(path)
                .map(version -> version.symbolicName)
                .distinct()
                .sorted()
                .toList();
        if (bundles.isEmpty()) {
            throw new ApiException.Unavailable("The webhook at " + path + " has been uninstalled.");
        }
        List<Service> services = new ArrayList<>();
        for (String bundle : bundles) {
            services.addAll(servicesOf(bundle, registry.choice(bundle).chosenFor(workspace), path));
        }
        services.forEach(service -> service.calls++);
        return services;
    }

    /** Like {@link #acquire(Review, String)}, of one version. */
    synchronized List<Service> acquire(Review review, String symbolicName, long bundleId) {
        List<Service> services = servicesOf(symbolicName, bundleId, review.path());
        services.forEach(service -> service.calls++);
        return services;
    }

    synchronized void release(List<Service> services) {
        services.forEach(service -> service.calls--);
        notifyAll();
    }

    /** A conversion has no workspace, so the main version answers for all. If that has no converter, the newest does. */
    private Service converterAt(String path) {
        List<Service> able = converters.descendingMap().values().stream()
                .filter(service -> !service.at(path).isEmpty())
                .toList();
        return able.stream()
                .filter(service ->
                        registry.choice(service.origin.symbolicName()).main() == service.origin.id())
                .findFirst()
                .or(() -> able.stream().findFirst())
                .orElseThrow(() -> new ApiException.Unavailable("The converter at " + path + " is not running."));
    }

    private List<Service> servicesOf(String symbolicName, long bundleId, String path) {
        WebhookVersion version = versions.get(bundleId);
        List<Service> services = version == null ? List.of() : version.at(path);
        boolean lacksSome =
                version != null && (!version.isComplete() || (services.isEmpty() && version.exports.containsKey(path)));
        if (bundleId == Choice.NOBODY || lacksSome) {
            throw new ApiException.Unavailable(
                    "The webhooks of the bundle " + Origin.shortName(symbolicName) + " are not running.");
        }
        return services;
    }

    private Stream<WebhookVersion> having(String path) {
        return versions.values().stream().filter(version -> version.exports.containsKey(path));
    }

    private Registration add(Service service) {
        Origin origin = service.origin;
        WebhookVersion version;
        synchronized (this) {
            version = versions.computeIfAbsent(
                    origin.id(), id -> new WebhookVersion(id, origin.symbolicName(), Set.of(), () -> true));
            version.add(service);
        }
        registry.webhooksChanged(origin, () -> answers(version));
        return () -> {
            synchronized (this) {
                version.services.remove(service);
            }
            registry.webhooksChanged(origin, () -> answers(version));
            awaitCalls(service);
        };
    }

    private synchronized boolean answers(WebhookVersion version) {
        return !version.services.isEmpty() && version.isComplete();
    }

    private synchronized void awaitCalls(Service service) {
        long deadline = System.nanoTime() + longestCall.toNanos();
        try {
            while (service.calls > 0 && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
