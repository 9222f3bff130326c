package dev.hotloop.shell.internal.commands;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.hotloop.deployer.Deployer;
import dev.hotloop.host.Host;
import dev.hotloop.runtime.admin.Admin;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The services that commands use. The runtime and the deployer are optional, so that the shell can restart them. */
@Component(service = Services.class)
public final class Services {
    private final BundleContext context;
    private final Host host;

    @Reference(cardinality = OPTIONAL)
    private volatile @Nullable Admin admin;

    private volatile @Nullable Deployer deployer;

    @Activate
    public Services(BundleContext context, @Reference Host host) {
        this.context = context;
        this.host = host;
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
    synchronized void setDeployer(Deployer arrived) {
        deployer = arrived;
        notifyAll();
    }

    /** A replacement is set before the service that it replaces is unset. */
    synchronized void unsetDeployer(Deployer left) {
        if (left.equals(deployer)) {
            deployer = null;
        }
    }

    Host host() {
        return host;
    }

    Optional<Admin> findAdmin() {
        return Optional.ofNullable(admin);
    }

    Optional<Deployer> findDeployer() {
        return Optional.ofNullable(deployer);
    }

    Admin admin() {
        return findAdmin().orElseThrow(() -> missing("runtime"));
    }

    Deployer deployer() {
        return findDeployer().orElseThrow(() -> missing("deployer"));
    }

    /** For the moments after a restart, when the shell may be back before the deployer. */
    synchronized Deployer deployerWithin(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (deployer == null && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return deployer();
    }

    /** Whether the launcher has started every feature. */
    boolean hostStarted() {
        return announced("osgi.condition.id").contains("hotloop.started");
    }

    /** The values of a property, over all services that have it. Bundles use this to add to {@code status}. */
    List<String> announced(String property) {
        try {
            return Stream.<ServiceReference<?>[]>ofNullable(
                            context.getAllServiceReferences(null, "(" + property + "=*)"))
                    .flatMap(Arrays::stream)
                    .map(service -> service.getProperty(property))
                    .filter(Objects::nonNull)
                    .map(Object::toString)
                    .toList();
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(property + " cannot name a property", e);
        }
    }

    static CommandException missing(String bundle) {
        return new CommandException(
                CommandException.FAILED,
                "The " + bundle + " is not running. Try `start " + bundle + "`; `lb` and the host's log tell more.");
    }
}
