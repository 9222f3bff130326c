package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.internal.client.Rights;

/**
 * The bundle that some code comes from.
 *
 * @param version as shown: the bundle's version and the start of its jar's hash
 */
public record Origin(long id, String symbolicName, String version, Rights rights) {
    public String shortName() {
        return shortName(symbolicName);
    }

    public static String shortName(String symbolicName) {
        return symbolicName.substring(symbolicName.lastIndexOf('.') + 1);
    }
}
