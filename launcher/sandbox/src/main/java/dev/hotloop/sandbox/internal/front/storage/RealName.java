package dev.hotloop.sandbox.internal.front.storage;

import java.util.Optional;

/**
 * A name on the real server, {@code CLUSTER--NAME}, that stands for a namespace or a ClusterRole of one logical
 * cluster. The name of a logical cluster has no hyphen, so there is one way to read it.
 */
public final class RealName {
    private static final String SEPARATOR = "--";
    private static final String GRANTS = "-rbac";

    private RealName() {}

    public static String of(String cluster, String name) {
        return cluster + SEPARATOR + name;
    }

    /** The real namespace that holds a logical cluster's ClusterRoleBindings. No client sees it. */
    public static String grantsOf(String cluster) {
        return cluster + GRANTS;
    }

    /** Empty for a name that belongs to no logical cluster. */
    static Optional<String> clusterOf(String real) {
        int at = real.indexOf(SEPARATOR);
        return at > 0 && at == real.indexOf('-') ? Optional.of(real.substring(0, at)) : Optional.empty();
    }

    /** The reverse of {@link #grantsOf}. */
    static Optional<String> clusterOfGrants(String real) {
        int at = real.indexOf('-');
        return at > 0 && real.substring(at).equals(GRANTS) ? Optional.of(real.substring(0, at)) : Optional.empty();
    }

    /** Takes a logical cluster's prefix off all names in a text. */
    static String hide(String cluster, String text) {
        return text.replace(cluster + SEPARATOR, "");
    }
}
