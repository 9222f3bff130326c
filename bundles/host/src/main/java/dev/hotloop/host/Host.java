package dev.hotloop.host;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The launcher's service. Thread-safe. Changes last until the host stops. Bad input gives an
 * {@link IllegalArgumentException} whose message is fit to show.
 */
@ProviderType
public interface Host {
    /** @param bundles the short names of its own bundles */
    record Feature(String name, String description, boolean started, List<String> bundles) {}

    /** Every feature that could be started, sorted by name. */
    List<Feature> features();

    /**
     * Starts the feature's bundles. They are found by symbolic name, since a deployed jar may have replaced one, and
     * only those that are missing are installed.
     */
    void startFeature(String name);

    /** Stops the bundles that no other started feature has. They stay installed. The base feature cannot be stopped. */
    void stopFeature(String name);

    /**
     * The jar of a feature's bundle, with the bytes that it had when the host first needed it, whatever has been deployed
     * or rebuilt since. Empty if no feature has that bundle.
     */
    Optional<Path> jar(String symbolicName);

    /** What is wrong with the files in {@code etc/} now, each in one line with its remedy. */
    List<String> problems();

    /** The loggers that have a level of their own, {@code ROOT} among them, with that level in lower case. */
    Map<String, String> logLevels();

    /** @param level trace, debug, info, warn, error, off, or {@code default} to follow the parent logger */
    void setLogLevel(String logger, String level);
}
