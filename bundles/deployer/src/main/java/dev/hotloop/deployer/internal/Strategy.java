package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Workspaces;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;

/** How a jar takes the place of what runs. */
enum Strategy {
    /** The bundle is new to the host. */
    INSTALL,
    /** It starts beside the running version, and the runtime hands the work over. */
    SWAP,
    /** Like a swap, but the running version stays for the other workspaces. */
    CANARY,
    /** The running version stops first, since others use its classes or the runtime has no work of its to hand over. */
    RESTART;

    /** The runtime's symbolic name, and its package. */
    private static final String RUNTIME = "dev.hotloop.runtime";

    /** The service property by which a bundle says that a service of its own follows a canary's split. */
    private static final String SPLITS = "hotloop.splits";

    /** @throws DeployException if there is no safe way */
    static Strategy choose(String symbolicName, Workspaces where, Inventory inventory) {
        Optional<Bundle> main = inventory.main(symbolicName);
        if (main.isEmpty()) {
            if (!where.all()) {
                throw new DeployException(
                        "no version is running that could serve the other workspaces. Leave out --only.");
            }
            return INSTALL;
        }
        Bundle running = main.get();
        List<Bundle> dependants = inventory.bundles().wiring().dependants(running);
        requireReplaceable(running, dependants, inventory);
        boolean hasControllers = inventory.services().hasControllers(symbolicName);
        if (where.all()) {
            if (hasControllers && dependants.isEmpty()) {
                return SWAP;
            }
            if (Inventory.jarOf(running).isEmpty()) {
                throw new DeployException("the running version's jar is gone from " + running.getLocation()
                        + ", so there would be no way back. Put it there again.");
            }
            return RESTART;
        }
        if (!dependants.isEmpty()) {
            throw unsplittable(String.join(", ", namesOf(dependants)) + " can use the classes of only one version");
        }
        if (!hasControllers) {
            throw unsplittable("it has no controllers");
        }
        requireSplittable(running);
        return CANARY;
    }

    /** Requires that no other bundle uses a service that both versions would answer for every workspace. */
    static void requireSplittable(Bundle bundle) {
        Optional<String> service = sharedService(bundle);
        if (service.isPresent()) {
            throw unsplittable(service.get());
        }
    }

    static boolean isSplittable(Bundle bundle) {
        return sharedService(bundle).isEmpty();
    }

    private static Optional<String> sharedService(Bundle bundle) {
        for (ServiceReference<?> service : Startup.servicesOf(bundle).toList()) {
            List<String> interfaces = Startup.interfacesOf(service);
            if (Boolean.parseBoolean(String.valueOf(service.getProperty(SPLITS)))
                    || interfaces.stream().allMatch(Strategy::isFrameworkService)) {
                continue;
            }
            List<String> users = namesOf(Stream.ofNullable(service.getUsingBundles())
                    .flatMap(Arrays::stream)
                    .filter(user -> !Bundles.isPlanned(user))
                    .filter(user -> !bundle.getSymbolicName().equals(user.getSymbolicName()))
                    .toList());
            if (!users.isEmpty()) {
                return Optional.of("its service " + String.join(", ", interfaces) + " is used by "
                        + String.join(", ", users) + " for all workspaces alike");
            }
        }
        return Optional.empty();
    }

    static List<String> namesOf(List<Bundle> bundles) {
        return bundles.stream()
                .map(bundle -> Jar.shortName(bundle.getSymbolicName()))
                .distinct()
                .sorted()
                .toList();
    }

    private static void requireReplaceable(Bundle running, List<Bundle> dependants, Inventory inventory) {
        Bundle deployer = inventory.bundles().deployer();
        if (!running.equals(deployer) && !dependants.contains(deployer)) {
            return;
        }
        if (!running.getSymbolicName().equals(RUNTIME)) {
            throw new DeployException(
                    "deploying itself rests on that bundle. Restart the host from a distribution that has the new version.");
        }
        for (Decision decision : inventory.decisions().all()) {
            if (decision.canary() != null) {
                throw new DeployException(
                        Jar.shortName(decision.symbolicName())
                                + " has a canary, whose split a new runtime would not know at first. Promote it or roll it back.");
            }
        }
    }

    private static boolean isFrameworkService(String type) {
        return type.startsWith("org.osgi.") || type.startsWith(RUNTIME + ".");
    }

    private static DeployException unsplittable(String reason) {
        return new DeployException("it cannot be split by workspace, because " + reason + ". Leave out --only.");
    }
}
