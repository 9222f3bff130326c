package dev.hotloop.framework;

import dev.hotloop.framework.logs.OsgiLogs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.felix.framework.Felix;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;

/** Starts and stops Felix, for a host and for the build's check, and turns its exceptions into messages. */
final class Frameworks {
    /** The packages on the launcher's class path that bundles may import. */
    private static final String SHARED_PACKAGES = String.join(
            ",",
            "dev.hotloop.host;version=1.1.0",
            "org.osgi.service.cm;version=1.6.1",
            "org.osgi.service.log;version=1.5.0",
            "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.20");

    private static final Pattern MISSING_PACKAGE = Pattern.compile("\\(osgi\\.wiring\\.package=([\\w.]+)\\)");

    private Frameworks() {}

    /** A started framework with no bundles. What an earlier one left in the storage is wiped. */
    static Framework start(Path storage, Map<String, String> properties) {
        Map<String, Object> all = new HashMap<>();
        all.put(Constants.FRAMEWORK_STORAGE, storage.toString());
        all.put(Constants.FRAMEWORK_STORAGE_CLEAN, Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT);
        // A deploy installs the new jar beside the old one, even if both have the same version.
        all.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
        // Felix would otherwise take over URL handling for the whole process.
        all.put("felix.service.urlhandlers", "false");
        // A bundle must not see the launcher's class path by accident.
        all.put("felix.bootdelegation.implicit", "false");
        // Otherwise the resolver keeps a pool whose threads outlive the framework by a minute.
        all.put("felix.resolver.parallelism", "1");
        all.put("felix.log.logger", OsgiLogs.forFelix());
        all.putAll(properties);
        all.merge(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, SHARED_PACKAGES, (theirs, ours) -> ours + "," + theirs);
        Framework framework = new Felix(all);
        try {
            framework.start();
        } catch (BundleException e) {
            throw new HostException(
                    "Felix cannot start in " + storage + " (" + e.getMessage() + "); remove that folder", e);
        }
        return framework;
    }

    /** Returns when every bundle has stopped, or the thread is interrupted. */
    static void stop(Framework framework) {
        try {
            framework.stop();
            framework.waitForStop(0);
        } catch (BundleException e) {
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static Filter filter(String text) {
        try {
            return FrameworkUtil.createFilter(text);
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static String symbolicName(Path jar) {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            String header =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME);
            if (header == null) {
                throw new HostException(jar + " is not a bundle: it has no Bundle-SymbolicName; build it with bnd");
            }
            return header.split(";", 2)[0].strip();
        } catch (IOException e) {
            throw new HostException("cannot read the bundle " + jar + " (" + e.getMessage() + "); build it again", e);
        }
    }

    /** Why a bundle did not install or start, in one line. */
    static String reason(BundleException failure) {
        String message = String.valueOf(failure.getMessage());
        Matcher missing = MISSING_PACKAGE.matcher(message.split(" Unresolved requirements", 2)[0]);
        String innermost = missing.results().map(result -> result.group(1)).reduce("", (outer, inner) -> inner);
        if (!innermost.isEmpty()) {
            return "no bundle exports a fitting version of the package " + innermost
                    + "; add one that does to the feature";
        }
        return (failure.getCause() == null ? message : message + " " + failure.getCause()).replaceAll("\\s+", " ");
    }
}
