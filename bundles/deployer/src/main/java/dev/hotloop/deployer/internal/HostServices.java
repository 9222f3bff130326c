package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.ControllerInfo;
import dev.hotloop.runtime.admin.Readiness;
import dev.hotloop.runtime.admin.WatchInfo;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/**
 * The services and settings that the deployer works with, and through the runtime the other hosts. The runtime is absent
 * while it is being replaced.
 */
record HostServices(
        Host host,
        ServiceComponentRuntime components,
        Supplier<Optional<Admin>> runtime,
        Supplier<DeployerConfig> currentSettings,
        Clock clock,
        Waiter waiter) {

    DeployerConfig settings() {
        return currentSettings.get();
    }

    boolean hasRuntime() {
        return runtime.get().isPresent();
    }

    boolean isReady() {
        return runtime.get().filter(admin -> admin.host().ready()).isPresent();
    }

    Admin admin() {
        return runtime.get()
                .orElseThrow(() -> new DeployException("the runtime is not running. See `lb` and the host's log."));
    }

    /** Only for a change that someone asks for. Nothing may hold up a return that the host makes by itself. */
    void requireReadsServedKinds(Jar jar) {
        List<String> problems =
                runtime.get().map(admin -> admin.unreadableBy(jar.path())).orElse(List.of());
        if (!problems.isEmpty()) {
            throw new DeployException("it could not read what is served: " + String.join("; ", problems)
                    + ". First run `hotloop install` with this jar, or use one that fits.");
        }
    }

    /**
     * Makes what serves the bundle here the wanted version. The change has been made, so a failure only adds to its
     * message.
     *
     * @param required false after an undeploy
     * @return empty, or a sentence for that message
     */
    String tellOtherHosts(String symbolicName, boolean required) {
        try {
            admin().requireOnAllHosts(symbolicName, required);
            return "";
        } catch (ApiException | DeployException e) {
            return " The other hosts have not been told (" + Causes.of(e) + "). Once that is put right, "
                    + (required ? "deploy this version" : "undeploy") + " again.";
        }
    }

    List<Readiness> readiness() {
        return runtime.get().map(Admin::readiness).orElse(List.of());
    }

    /**
     * How many objects the first lists that are under way have received. Later lists do not count, or a watch that keeps
     * failing and listing again would look like progress for ever.
     */
    long objectsListed() {
        return runtime.get().map(Admin::watches).orElse(List.of()).stream()
                .filter(watch -> watch.lists() == 0)
                .mapToLong(WatchInfo::objects)
                .sum();
    }

    /** Includes the controllers of stopped bundles. */
    List<ControllerInfo> controllers() {
        return runtime.get().map(Admin::controllers).orElse(List.of());
    }

    /** Webhooks count, since the runtime hands them over too. */
    boolean hasControllers(String symbolicName) {
        return controllers().stream().anyMatch(controller -> controller.bundle().equals(Jar.shortName(symbolicName)))
                || readiness().stream()
                        .anyMatch(version -> version.symbolicName().equals(symbolicName));
    }
}
