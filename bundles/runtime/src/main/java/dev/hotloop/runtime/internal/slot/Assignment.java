package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.Workspaces;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one decision of which code gets a controller's keys in a workspace. Disabling, a canary, the host's scope and the
 * division between hosts all meet here. Immutable: a change is a {@link HandOver} to another assignment.
 *
 * @param versions the code that is registered, by bundle id
 */
record Assignment(
        Map<Long, Version<?>> versions, Choice choice, Workspaces disabledIn, Workspaces served, Share share) {
    static final Assignment NOTHING = new Assignment(Map.of(), Choice.NONE, Workspaces.NONE, Workspaces.ALL, Share.ALL);

    static final Route DISABLED = new Route.Held("The controller is disabled there. `enable` switches it on.");
    static final Route NO_CODE =
            new Route.Held("No running version of its bundle serves the controller. Start or deploy one.");
    private static final Route NOT_SERVED = new Route.Elsewhere("The setting workspaces leaves the workspace out.");
    private static final Route OTHER_HOST = new Route.Elsewhere("The workspace is not this host's at present.");
    private static final Route OUT_OF_SCOPE = new Route.Elsewhere("The controller does not serve the workspace.");

    /** Which versions of a bundle serve, by bundle id; -1 for none. */
    record Choice(long main, long canary, Workspaces canaryIn) {
        static final Choice NONE = new Choice(-1, -1, Workspaces.NONE);
    }

    Route route(String path) {
        if (!served.test(path)) {
            return NOT_SERVED;
        }
        if (!share.test(path)) {
            return OTHER_HOST;
        }
        Version<?> version = versions.get(choice.canaryIn.test(path) ? choice.canary : choice.main);
        if (version != null && !version.covers(path)) {
            return OUT_OF_SCOPE;
        }
        if (disabledIn.test(path)) {
            return DISABLED;
        }
        return version == null ? NO_CODE : version.route;
    }

    @Nullable
    Version<?> owner(String path) {
        return route(path) instanceof Route.To to ? to.version() : null;
    }

    boolean gives(Version<?> version, String path) {
        return version.route.equals(route(path));
    }

    /** Whether the version is registered and has been chosen, as the main one or as the canary. */
    boolean chose(Version<?> version) {
        long id = version.origin.id();
        return version.equals(versions.get(id)) && (id == choice.main || id == choice.canary);
    }

    /** Whether the version may get work somewhere. */
    boolean employs(Version<?> version) {
        return chose(version) && !disabledIn.all() && !share.isEmpty();
    }

    /** Whether the two differ at most in the code that is registered. */
    boolean decidesLike(Assignment other) {
        return choice.equals(other.choice)
                && disabledIn.equals(other.disabledIn)
                && served.equals(other.served)
                && share.equals(other.share);
    }
}
