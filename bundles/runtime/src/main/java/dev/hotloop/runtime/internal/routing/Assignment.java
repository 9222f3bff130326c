package dev.hotloop.runtime.internal.routing;

import dev.hotloop.runtime.Workspaces;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
    public static final Route OTHER_HOST = new Route.Elsewhere("The workspace is not this host's at present.");
    static final Route OUT_OF_SCOPE = new Route.Elsewhere("The controller does not serve the workspace.");

    public static final Route UNDECIDED = new Route.Held("The controller's inWorkspaces test has not answered for it.");

    /** The paths that a version is willing to serve. */
    @FunctionalInterface
    public interface Scope {
        /** Null while it is not known. Runs no bundle's code and never blocks. */
        @Nullable
        Boolean covers(String path);
    }

    public record Candidate(VersionId id, Scope scope) {}

    public Route route(String path) {
        if (!served.test(path)) {
            return NOT_SERVED;
        }
        if (!share.test(path)) {
            return OTHER_HOST;
        }
        Candidate candidate = candidates.get(choice.bundleFor(path));
        Boolean covered = candidate == null ? null : candidate.scope.covers(path);
        if (covered != null && !covered) {
            return OUT_OF_SCOPE;
        }
        if (disabledIn.test(path)) {
            return DISABLED;
        }
        return candidate == null ? NO_CODE : covered == null ? UNDECIDED : new Route.To(candidate.id);
    }

    public boolean routesTo(VersionId version, String path) {
        return route(path) instanceof Route.To to && to.version().equals(version);
    }

    /** Like {@link #routesTo}, and also true while that depends only on the answer of the version's scope. */
    public boolean mayRouteTo(VersionId version, String path) {
        Route route = route(path);
        return route.equals(new Route.To(version))
                || (route.equals(UNDECIDED) && contains(version) && choice.bundleFor(path) == version.bundleId());
    }

    /** Whether the version is known to be willing to serve the path, whoever has it. */
    public boolean covers(VersionId version, String path) {
        Candidate candidate = candidates.get(version.bundleId());
        return candidate != null && Boolean.TRUE.equals(candidate.scope.covers(path));
    }

    public boolean contains(VersionId version) {
        Candidate candidate = candidates.get(version.bundleId());
        return candidate != null && candidate.id.equals(version);
    }

    /** Whether the version is the main one or a canary. One that only waves have reached is neither. */
    public boolean isChosen(VersionId version) {
        return contains(version) && choice.names(version.bundleId());
    }

    /** Whether the version may get work in some workspace. */
    public boolean isActive(VersionId version) {
        return contains(version) && choice.uses(version.bundleId()) && !disabledIn.all() && !share.isEmpty();
    }
}
