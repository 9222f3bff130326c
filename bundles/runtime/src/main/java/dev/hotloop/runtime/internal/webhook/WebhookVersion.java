package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.internal.dispatch.Origin;
import dev.hotloop.runtime.internal.support.Threads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The webhooks of one installed version of a bundle. Guarded by the {@link WebhookTable}. */
final class WebhookVersion {
    /** One registered service. */
    static final class Service {
        final Origin origin;
        final String component;
        final Executor threads;
        final List<Webhook> webhooks;
        /** Why it could not be registered, or empty. */
        final String rejection;

        int calls;

        Service(
                Origin origin,
                String component,
                @Nullable ClassLoader loader,
                List<Webhook> webhooks,
                String rejection) {
            this.origin = origin;
            this.component = component;
            this.threads = Threads.onDemand(body -> Threads.make("webhook", loader, body));
            this.webhooks = webhooks;
            this.rejection = rejection;
        }

        List<Webhook> at(String path) {
            return webhooks.stream().filter(each -> each.path().equals(path)).toList();
        }
    }

    final long bundleId;
    final String symbolicName;
    final BooleanSupplier started;
    /** Sorted by component, so that defaulters run in the same order on every host. */
    final List<Service> services = new ArrayList<>();
    /** By path, the export of every webhook that it has had. So a stopped version is not taken for one without rules. */
    final Map<String, String> exports = new HashMap<>();

    private final Set<String> declared;

    /** @param declared the components that its jar declares as webhooks */
    WebhookVersion(long bundleId, String symbolicName, Set<String> declared, BooleanSupplier started) {
        this.bundleId = bundleId;
        this.symbolicName = symbolicName;
        this.declared = declared;
        this.started = started;
    }

    void add(Service service) {
        services.add(service);
        services.sort(Comparator.comparing(each -> each.component));
        service.webhooks.forEach(webhook -> exports.put(webhook.path(), webhook.export()));
    }

    List<Service> at(String path) {
        return services.stream().filter(each -> !each.at(path).isEmpty()).toList();
    }

    /** With a component missing it answers nothing, since the others would admit what that one refuses. */
    boolean isComplete() {
        return readiness().phase() == Readiness.Phase.READY;
    }

    Readiness readiness() {
        for (Service service : services) {
            if (!service.rejection.isEmpty()) {
                return readiness(Readiness.Phase.REJECTED, service.rejection);
            }
        }
        for (String component : declared) {
            if (services.stream().noneMatch(service -> service.component.equals(component))) {
                return readiness(Readiness.Phase.WAITING, "Its component " + component + " has not started.");
            }
        }
        return readiness(Readiness.Phase.READY, "");
    }

    private Readiness readiness(Readiness.Phase phase, String detail) {
        return new Readiness(
                Origin.shortName(symbolicName) + Readiness.WEBHOOKS, symbolicName, bundleId, phase, detail);
    }
}
