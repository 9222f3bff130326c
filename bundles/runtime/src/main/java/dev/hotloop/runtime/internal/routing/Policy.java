package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.util.Map;

/**
 * What the host as a whole has decided.
 *
 * @param shares by a bundle's symbolic name
 * @param otherwise the share of a bundle that has no entry
 */
public record Policy(Workspaces served, Disabled disabled, Map<String, Share> shares, Share otherwise) {
    /** Runs nothing, until the decisions are known. */
    public static final Policy UNDECIDED = new Policy(Workspaces.ALL, Disabled.NOTHING, Map.of(), Share.NONE);

    public Share shareOf(String symbolicName) {
        return shares.getOrDefault(symbolicName, otherwise);
    }

    /** Whether this host serves the workspace for some bundle. */
    public boolean hosts(String path) {
        return served.test(path)
                && (otherwise.test(path) || shares.values().stream().anyMatch(share -> share.test(path)));
    }
}
