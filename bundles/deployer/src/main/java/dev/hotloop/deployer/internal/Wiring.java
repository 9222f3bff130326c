package dev.hotloop.deployer.internal;

import static java.util.stream.Collectors.joining;

import dev.hotloop.deployer.DeployException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.resource.Namespace;

/** Answers, before anything is touched, whether a bundle fits the host and who depends on it. Runs no bundle's code. */
record Wiring(FrameworkWiring framework) {
    private static final Pattern AT_LEAST = Pattern.compile("(?<!!)\\((?:bundle-)?version>?=([^)]+)\\)");
    private static final Pattern BELOW = Pattern.compile("!\\((?:bundle-)?version>=([^)]+)\\)");

    /** The bundles that would restart with this one. */
    List<Bundle> dependants(Bundle bundle) {
        return framework.getDependencyClosure(List.of(bundle)).stream()
                .filter(other -> other.getState() != Bundle.UNINSTALLED && !Bundles.isPlanned(other))
                .filter(other -> !bundle.getSymbolicName().equals(other.getSymbolicName()))
                .sorted()
                .toList();
    }

    /** Requires that the candidate resolves, and that nothing is missed once the {@code leaving} bundles are gone. */
    void requireFit(Bundle candidate, List<Bundle> leaving) {
        String missing = unmet(candidate, leaving);
        if (!missing.isEmpty()) {
            throw new DeployException(
                    "it needs " + missing + ", which this host lacks. If the host has another version"
                            + " of that, rebuild the jar against it. Otherwise embed it in the jar, or first deploy a bundle that provides it.");
        }
        for (Bundle old : leaving) {
            for (Bundle dependant : dependants(old)) {
                String lost = unmet(dependant, leaving);
                if (!lost.isEmpty()) {
                    throw new DeployException(Jar.shortName(dependant.getSymbolicName()) + " needs " + lost
                            + ", which this version does not provide. Deploy a compatible one.");
                }
            }
        }
        // Last, since resolving hides the exports that the candidate can import from the version that is leaving.
        if (!framework.resolveBundles(List.of(candidate))) {
            throw new DeployException(
                    "it does not resolve, because what it imports is itself unresolved or comes in versions that clash. Build it against this host's bundles.");
        }
    }

    private String unmet(Bundle bundle, List<Bundle> leaving) {
        return bundle.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
                .filter(Wiring::isMandatory)
                .filter(requirement -> providers(requirement).allMatch(leaving::contains))
                .map(Wiring::describe)
                .collect(joining(", "));
    }

    private Stream<Bundle> providers(BundleRequirement requirement) {
        return framework.findProviders(requirement).stream()
                .map(BundleCapability::getRevision)
                .map(BundleRevision::getBundle)
                .filter(provider -> provider.getState() != Bundle.UNINSTALLED)
                .filter(provider -> !Bundles.isPlanned(provider)
                        || provider.equals(requirement.getRevision().getBundle()));
    }

    private static boolean isMandatory(BundleRequirement requirement) {
        Map<String, String> directives = requirement.getDirectives();
        return directives
                        .getOrDefault(Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE, Namespace.RESOLUTION_MANDATORY)
                        .equals(Namespace.RESOLUTION_MANDATORY)
                && directives
                        .getOrDefault(Namespace.REQUIREMENT_EFFECTIVE_DIRECTIVE, Namespace.EFFECTIVE_RESOLVE)
                        .equals(Namespace.EFFECTIVE_RESOLVE);
    }

    /** Turns a filter into words such as "package com.acme 1.2.0 up to 2.0.0". */
    private static String describe(BundleRequirement requirement) {
        String namespace = requirement.getNamespace();
        String filter = requirement.getDirectives().getOrDefault(Namespace.REQUIREMENT_FILTER_DIRECTIVE, "");
        Matcher name = Pattern.compile("\\(" + Pattern.quote(namespace) + "=([^)]+)\\)")
                .matcher(filter);
        if (!name.find()) {
            return namespace + " " + filter;
        }
        Matcher atLeast = AT_LEAST.matcher(filter);
        Matcher below = BELOW.matcher(filter);
        return namespace.replaceFirst("^osgi\\.(wiring\\.)?", "").replaceFirst("^ee$", "the platform") + " "
                + name.group(1)
                + (atLeast.find() ? " " + atLeast.group(1) : "")
                + (below.find() ? " up to " + below.group(1) : "");
    }
}
