package dev.hotloop.deployer.internal;

import dev.hotloop.deployer.DeployException;
import dev.hotloop.runtime.admin.ControllerInfo;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/** Tells what a name stands for, and which jars and installed bundles play which part. Any thread may ask. */
record Inventory(Surroundings surroundings, Bundles bundles, Decisions decisions) {
    /** The version that serves every workspace that no canary has. */
    Optional<Bundle> main(String symbolicName) {
        return bundles.named(symbolicName).stream().findFirst();
    }

    Optional<Bundle> canary(Decision decision) {
        Decision.Canary canary = decision.canary();
        return bundles.named(decision.symbolicName()).stream()
                .skip(1)
                .filter(bundle -> canary != null && Bundles.isFrom(bundle, canary.jar()))
                .reduce((older, newer) -> newer);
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
        return surroundings.host().jar(symbolicName).map(Jars::at);
    }

    /** What runs when nothing is deployed. A bundle whose feature nobody asked for has nothing to fall back on. */
    Optional<Jar> fallback(Decision decision) {
        String name = Jar.shortName(decision.symbolicName());
        boolean wanted = !decision.standalone()
                || surroundings.host().features().stream()
                        .anyMatch(feature ->
                                feature.started() && feature.bundles().contains(name));
        return wanted ? inDistribution(decision.symbolicName()) : Optional.empty();
    }

    String symbolicName(String name) {
        List<ControllerInfo> controllers = surroundings.controllers();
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
