package dev.hotloop.runtime.internal.routing;

/** A change from one assignment to another. Outside a hand-over the two are the same. */
public record Transition(Assignment from, Assignment to) {
    public static final Route MOVING = new Route.Held("It is being handed over.");

    public static Transition settled(Assignment assignment) {
        return new Transition(assignment, assignment);
    }

    /** Holds the workspaces on which the two assignments differ. */
    public Route route(String path) {
        Route route = from.route(path);
        return from.equals(to) || route.equals(to.route(path)) ? route : MOVING;
    }

    public boolean loses(VersionId version, String path) {
        return from.routesTo(version, path) && !to.routesTo(version, path);
    }

    public boolean gains(VersionId version, String path) {
        return to.routesTo(version, path) && !from.routesTo(version, path);
    }

    /** False if {@link #loses} holds for no path. */
    public boolean mayLose(VersionId version) {
        return from.isActive(version) && !(to.isActive(version) && onlyCandidatesDiffer());
    }

    /** False if {@link #gains} holds for no path. */
    public boolean mayGain(VersionId version) {
        return new Transition(to, from).mayLose(version);
    }

    /** Whether the version becomes the canary or the main one, which observers hear of as a swap. */
    public boolean promotes(VersionId version) {
        long id = version.bundleId();
        return to.isChosen(version)
                && (!from.isChosen(version)
                        || (to.choice().main() == id && from.choice().main() != id));
    }

    private boolean onlyCandidatesDiffer() {
        return from.choice().equals(to.choice())
                && from.disabledIn().equals(to.disabledIn())
                && from.served().equals(to.served())
                && from.share().equals(to.share());
    }
}
