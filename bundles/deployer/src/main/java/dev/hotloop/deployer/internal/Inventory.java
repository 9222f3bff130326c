package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.Change;
import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.ControllerInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/**
 * What the host runs and has stored. Resolves names, and finds the main version, the canary and the fallback of a bundle,
 * which any thread may ask for.
 */
record Inventory(HostServices services, Bundles bundles, Decisions decisions, Jars jars, History history) {
    /** The version that serves every workspace that no canary has. */
    Optional<Bundle> main(String symbolicName) {
        return bundles.named(symbolicName).stream().findFirst();
    }

    /** The main version, if it came from the stored jar with that hash. */
    Optional<Bundle> mainFrom(String symbolicName, String hash) {
        return main(symbolicName).filter(bundle -> Bundles.isFrom(bundle, hash));
    }

    /** Empty if no version is installed. */
    String mainLabel(String symbolicName) {
        return main(symbolicName).map(Inventory::labelOf).orElse("");
    }

    Optional<Bundle> canary(Decision decision) {
        Decision.Canary canary = decision.canary();
        return bundles.named(decision.symbolicName()).stream()
                .skip(1)
                .filter(bundle -> canary != null && Bundles.isFrom(bundle, canary.jar()))
                .reduce((older, newer) -> newer);
    }

    /** Gives the main version and the canary their workspaces. */
    void serveAsStored(String symbolicName) {
        Decision decision = decisions.of(symbolicName);
        main(symbolicName).ifPresent(main -> services.admin().serve(main.getBundleId(), Workspaces.ALL));
        serveCanary(decision);
    }

    void serveCanary(Decision decision) {
        Decision.Canary canary = decision.canary();
        if (canary != null) {
            canary(decision).ifPresent(bundle -> services.admin().serve(bundle.getBundleId(), canary.where()));
        }
    }

    Jar copyIn(Path file) {
        return jars.copyIn(file, services.settings().jarMegabytes());
    }

    /** Enters a change from the main version in the history. */
    Change begin(String who, String symbolicName, Action action, String to) {
        return history.begin(who, Jar.shortName(symbolicName), action, mainLabel(symbolicName), to);
    }

    /** Empty if the bundle did not come from a file that is still there. */
    static Optional<Jar> jarOf(Bundle bundle) {
        try {
            return Bundles.fileOf(bundle).map(Jars::at);
        } catch (DeployException gone) {
            return Optional.empty();
        }
    }

    static String labelOf(Bundle bundle) {
        return jarOf(bundle).map(Jar::label).orElseGet(() -> bundle.getVersion().toString());
    }

    Optional<Jar> inDistribution(String symbolicName) {
        return services.host().jar(symbolicName).map(Jars::at);
    }

    /** What runs when nothing is deployed. A bundle whose feature nobody asked for has nothing to fall back on. */
    Optional<Jar> fallback(Decision decision) {
        String name = Jar.shortName(decision.symbolicName());
        boolean wanted = !decision.standalone()
                || services.host().features().stream()
                        .anyMatch(feature ->
                                feature.started() && feature.bundles().contains(name));
        return wanted ? inDistribution(decision.symbolicName()) : Optional.empty();
    }

    String symbolicName(String name) {
        List<ControllerInfo> controllers = services.controllers();
        List<String> decided =
                decisions.all().stream().map(Decision::symbolicName).toList();
        List<String> installed =
                bundles.all().stream().map(Bundle::getSymbolicName).toList();
        String bundle =
                controllers.stream().anyMatch(controller -> controller.bundle().equals(name))
                        ? name
                        : controllers.stream()
                                .filter(controller -> controller.name().equals(name))
                                .map(ControllerInfo::bundle)
                                .findAny()
                                .orElse(name);
        // Libraries have short names such as "runtime" too, so they come last.
        List<String> own = installed.stream()
                .filter(other -> other.startsWith("dev.hotloop."))
                .toList();
        for (List<String> candidates : List.of(decided, own, installed)) {
            List<String> found = candidates.stream()
                    .filter(other ->
                            other.equals(bundle) || Jar.shortName(other).equals(bundle))
                    .distinct()
                    .toList();
            if (found.size() > 1) {
                throw new DeployException(name + " could be " + String.join(" or ", found) + ". Give the full name.");
            }
            if (found.size() == 1) {
                return found.get(0);
            }
        }
        TreeSet<String> known = new TreeSet<>(Stream.concat(
                        controllers.stream().map(ControllerInfo::bundle),
                        decided.stream().map(Jar::shortName))
                .toList());
        throw new DeployException("No bundle or controller is named " + name + ". "
                + (known.isEmpty() ? "Nothing has been deployed." : "Try one of: " + String.join(", ", known) + "."));
    }
}
