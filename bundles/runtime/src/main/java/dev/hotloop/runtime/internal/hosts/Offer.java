package dev.hotloop.runtime.internal.hosts;

import dev.hotloop.runtime.Workspaces;
import java.util.Set;

/**
 * What a host is willing to run. Bundles are given by symbolic name.
 *
 * @param scope the setting {@code workspaces}
 * @param eligible the bundles of which it has the wanted jars, or of which none are wanted
 * @param spare the bundles of which it has other jars than the wanted ones, and may serve with them
 */
record Offer(boolean sharded, Workspaces scope, Set<String> eligible, Set<String> spare) {
    static final Offer NOTHING = new Offer(false, Workspaces.ALL, Set.of(), Set.of());

    boolean has(String bundle) {
        return eligible.contains(bundle) || spare.contains(bundle);
    }

    /** True only if every path in the other's scope is in this one's. A star is matched only by a star. */
    boolean covers(Offer other) {
        return other.scope.patterns().stream().allMatch(scope);
    }

    /** False only if no path is in both scopes. */
    boolean mayOverlap(Offer other) {
        return scope.patterns().stream()
                .anyMatch(mine -> other.scope.patterns().stream().anyMatch(theirs -> mayOverlap(mine, theirs)));
    }

    private static boolean mayOverlap(String one, String other) {
        int common = 0;
        while (common < Math.min(one.length(), other.length())
                && one.charAt(common) == other.charAt(common)
                && one.charAt(common) != '*') {
            common++;
        }
        return one.equals(other) || one.startsWith("*", common) || other.startsWith("*", common);
    }
}
