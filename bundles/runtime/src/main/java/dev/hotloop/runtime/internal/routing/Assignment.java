package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The one function that decides which version gets a controller's keys in a workspace. It combines the host's scope, its
 * share among several hosts, the canary, the controller's own scope and the disabled set.
 *
 * @param candidates the registered versions, by bundle id
 */
public record Assignment(
        Map<Long, Candidate> candidates, Choice choice, Workspaces disabledIn, Workspaces served, Share share) {
    public static final Assignment NOTHING =
            new Assignment(Map.of(), Choice.NONE, Workspaces.NONE, Workspaces.ALL, Share.ALL);

    public static final Route NO_CODE =
            new Route.Held("No running version of its bundle serves the controller. Start or deploy one.");
    static final Route DISABLED = new Route.Held("The controller is disabled there. `enable` switches it on.");
    static final Route NOT_SERVED = new Route.Elsewhere("The setting workspaces leaves the workspace out.");
    static final Route OTHER_HOST = new Route.Elsewhere("The workspace is not this host's at present.");
    static final Route OUT_OF_SCOPE = new Route.Elsewhere("The controller does not serve the workspace.");

    /** @param scope the paths that the version is willing to serve */
    public record Candidate(VersionId id, Predicate<String> scope) {}

    public Route route(String path) {
        if (!served.test(path)) {
            return NOT_SERVED;
        }
        if (!share.test(path)) {
            return OTHER_HOST;
        }
        Candidate candidate = candidates.get(choice.bundleFor(path));
        if (candidate != null && !candidate.scope.test(path)) {
            return OUT_OF_SCOPE;
        }
        if (disabledIn.test(path)) {
            return DISABLED;
        }
        return candidate == null ? NO_CODE : new Route.To(candidate.id);
    }

    public boolean routesTo(VersionId version, String path) {
        return route(path) instanceof Route.To to && to.version().equals(version);
    }

    public boolean contains(VersionId version) {
        Candidate candidate = candidates.get(version.bundleId());
        return candidate != null && candidate.id.equals(version);
    }

    /** Whether the version is the main one or the canary. */
    public boolean isChosen(VersionId version) {
        return contains(version) && (version.bundleId() == choice.main() || version.bundleId() == choice.canary());
    }

    /** Whether the version may get work in some workspace. */
    public boolean isActive(VersionId version) {
        return isChosen(version) && !disabledIn.all() && !share.isEmpty();
    }
}
