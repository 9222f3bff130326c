package dev.hotloop.framework;

import dev.hotloop.framework.settings.SettingsWatcher;
import dev.hotloop.host.Host;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.service.feature.ID;

/**
 * Starts and stops features in one framework. A feature's bundle is whatever is installed under its symbolic name at that
 * moment, so the deployer can put its own jars in before a later bundle starts. Failures are {@link HostException}s.
 */
final class StartedFeatures {
    private static final String DEPLOYER = "dev.hotloop.deployer";
    private static final Duration DEPLOYER_LIMIT = Duration.ofMinutes(2);

    private final Catalog catalog;
    private final JarCopies copies;
    private final BundleContext context;
    private final SettingsWatcher settings;

    /** Changed under this object's lock, and read without it, since a stop waits for running reconciles. */
    private final Set<String> started = ConcurrentHashMap.newKeySet();

    StartedFeatures(Catalog catalog, JarCopies copies, BundleContext context, SettingsWatcher settings) {
        this.catalog = catalog;
        this.copies = copies;
        this.context = context;
        this.settings = settings;
    }

    List<Host.Feature> list() {
        return catalog.features().values().stream()
                .map(feature -> new Host.Feature(
                        feature.name(),
                        feature.description(),
                        started.contains(feature.name()),
                        feature.bundles().stream().map(ID::getArtifactId).toList()))
                .toList();
    }

    /** The jar that a bundle was, or would be, installed from. Does not wait for a start that is under way. */
    Optional<Path> jar(String symbolicName) {
        return copies.made(symbolicName)
                .or(() -> catalog.jars(catalog.features().keySet()).stream()
                        .filter(jar -> copies.symbolicName(jar).equals(symbolicName))
                        .findFirst()
                        .map(copies::of));
    }

    /** Installs all bundles before it starts the first. Further jars come after the features. */
    synchronized void start(List<String> names, List<Path> further) {
        // Asking for a feature again starts what was stopped by hand, but leaves the features below it alone.
        List<Feature> features = catalog.withIncludes(names).stream()
                .filter(feature -> !started.contains(feature.name()) || names.contains(feature.name()))
                .toList();
        Set<Path> jars = new LinkedHashSet<>();
        for (Feature feature : features) {
            feature.bundles().forEach(bundle -> jars.add(catalog.jar(bundle)));
            feature.configurations().forEach(settings::addDefaults);
        }
        jars.addAll(further);
        jars.forEach(this::installIfMissing);
        jars.forEach(jar -> eachInstalled(jar, "start", this::startBundle));
        features.forEach(feature -> started.add(feature.name()));
    }

    /** Also stops what it includes, as far as no other started feature does, and ends the features that include it. */
    synchronized void stop(String name) {
        if (names(List.of(Catalog.CORE, Catalog.BASE)).contains(name)) {
            throw new HostException("the feature " + name + " cannot be stopped; stop the host instead");
        }
        List<String> parts = names(List.of(name));
        started.removeIf(other -> names(List.of(other)).contains(name));
        List<String> others = new ArrayList<>(started);
        others.removeAll(parts);
        others.add(Catalog.CORE);
        started.retainAll(names(others));

        List<Path> unused = new ArrayList<>(catalog.jars(List.of(name)));
        unused.removeAll(catalog.jars(others));
        Collections.reverse(unused);
        unused.forEach(jar -> eachInstalled(jar, "stop", Bundle::stop));
    }

    private void installIfMissing(Path jar) {
        try {
            if (installed(jar).isEmpty()) {
                // Felix would otherwise copy the copy.
                context.installBundle("reference:" + copies.of(jar).toUri());
            }
        } catch (BundleException e) {
            throw new HostException("cannot install " + jar + ": " + Frameworks.reason(e), e);
        }
    }

    private void startBundle(Bundle bundle) throws BundleException {
        bundle.start();
        if (bundle.getSymbolicName().equals(DEPLOYER) && !StartCondition.DEPLOYED.await(context, DEPLOYER_LIMIT)) {
            // Going on would run the features' own code in place of what was deployed.
            throw new HostException(
                    "the deployer did not restore the deployed jars; log/hotloop.log in the home says why");
        }
    }

    private interface BundleAction {
        void apply(Bundle bundle) throws BundleException;
    }

    private void eachInstalled(Path jar, String verb, BundleAction action) {
        for (Bundle bundle : installed(jar)) {
            try {
                if ((bundle.adapt(BundleRevision.class).getTypes() & BundleRevision.TYPE_FRAGMENT) == 0) {
                    action.apply(bundle);
                }
            } catch (BundleException e) {
                throw new HostException(
                        "cannot " + verb + " " + bundle.getSymbolicName() + ": " + Frameworks.reason(e), e);
            }
        }
    }

    private List<Bundle> installed(Path jar) {
        String symbolicName = copies.symbolicName(jar);
        return Arrays.stream(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                // The deployer marks in this way a copy that it has installed only for a plan.
                .filter(bundle -> !bundle.getLocation().contains("?plan-"))
                .toList();
    }

    private List<String> names(List<String> features) {
        return catalog.withIncludes(features).stream().map(Feature::name).toList();
    }
}
