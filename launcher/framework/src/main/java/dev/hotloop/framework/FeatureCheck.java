package dev.hotloop.framework;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;

/** Resolves each feature by itself in a real Felix, so that a missing import fails the build and not a start. */
public final class FeatureCheck {
    private FeatureCheck() {}

    /** Takes the catalog's root and a scratch directory. */
    public static void main(String[] arguments) {
        check(Catalog.at(Path.of(arguments[0])), Path.of(arguments[1]));
    }

    static void check(Catalog catalog, Path scratch) {
        for (String feature : catalog.features().keySet()) {
            Framework framework = Frameworks.start(scratch, Map.of());
            try {
                resolve(framework, feature, catalog.jars(List.of(Catalog.CORE, feature)));
            } finally {
                Frameworks.stop(framework);
            }
        }
    }

    private static void resolve(Framework framework, String feature, List<Path> jars) {
        String subject = "a bundle";
        try {
            List<Bundle> bundles = new ArrayList<>();
            for (Path jar : jars) {
                subject = jar.getFileName().toString();
                bundles.add(
                        framework.getBundleContext().installBundle(jar.toUri().toString()));
            }
            framework.adapt(FrameworkWiring.class).resolveBundles(bundles);
            for (Bundle bundle : bundles) {
                if (bundle.getState() == Bundle.INSTALLED) {
                    subject = bundle.getSymbolicName();
                    // Only an attempt to start it tells why it does not resolve.
                    bundle.start();
                }
            }
        } catch (BundleException e) {
            throw new HostException(
                    subject + " does not resolve in the feature " + feature + ": " + Frameworks.reason(e), e);
        }
    }
}
