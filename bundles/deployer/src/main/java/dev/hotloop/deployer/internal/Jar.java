package dev.hotloop.deployer.internal;

import java.nio.file.Path;
import org.osgi.framework.Version;

/** A bundle's jar, in a file that does not change. */
record Jar(Path path, String hash, String symbolicName, Version version) {
    static String shortName(String symbolicName) {
        return symbolicName.substring(symbolicName.lastIndexOf('.') + 1);
    }

    String name() {
        return shortName(symbolicName);
    }

    /** The version as the runtime shows it. */
    String label() {
        return version + "+" + hash.substring(0, 8);
    }

    @Override
    public String toString() {
        return name() + " " + label();
    }
}
