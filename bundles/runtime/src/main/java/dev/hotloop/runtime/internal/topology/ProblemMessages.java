package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.ListWatch;
import dev.hotloop.runtime.spi.Stage;

/** Words a failed list or watch as one line with its remedy. */
public final class ProblemMessages {
    private static final String REFUSED =
            "The server refuses the credential. Get a fresh kubeconfig, for example from `hotloop install`.";

    private ProblemMessages() {}

    static String ofProvider(String provider, int status, String message) {
        return switch (status) {
            case 0 -> sentence(message);
            case 401 -> REFUSED;
            case 403, 404 ->
                "The provider workspace " + provider + " does not exist, or this identity may not read its endpoint"
                        + " slices. Run `hotloop install`, or name another with --workspace.";
            default -> "The server answers HTTP " + status + " for " + provider + ": " + message + ". Check its log.";
        };
    }

    /** @param listedBefore whether the endpoint has served the kind to this watch */
    static String ofWatch(Endpoint endpoint, ApiResource resource, ListWatch.Trouble trouble, boolean listedBefore) {
        String export = endpoint.export();
        Stage stage = endpoint.stage();
        if (stage != null && trouble.status() == 403) {
            return ofForbidden(stage);
        }
        if (trouble.status() == 404 && listedBefore && !endpoint.plain()) {
            return "The export " + export + " has stopped answering for " + resource
                    + ". That is usual for some seconds after kcp restarts. If it lasts, check that the export still"
                    + " has or claims the kind.";
        }
        return switch (trouble.status()) {
            case 0 -> "The export " + export + " cannot be watched: " + trouble.message();
            case 401 -> REFUSED;
            case 403 ->
                endpoint.plain()
                        ? "This identity lacks the permission to list and watch " + resource
                                + ". Grant it, as `hotloop install` does."
                        : "This identity lacks the permission to watch " + resource + " through the export " + export
                                + ". Grant it apiexports/content, as `hotloop install` does.";
            case 404 ->
                (endpoint.plain()
                                ? "The kind " + resource
                                        + " is not served. Run `hotloop install` with the controller's jar."
                                : "The kind " + resource + " is not served by the export " + export
                                        + ". Check the kind's export, or add a"
                                        + " claim for it, and run `hotloop install` with the controller's jar."
                                        + (resource.builtIn()
                                                ? ""
                                                : " If it is claimed from another export, kcp serves it only once some workspace binds that one."))
                        + (resource.builtIn()
                                ? ""
                                : " If only its version " + resource.version()
                                        + " is new, first deploy and install a jar that converts it, with the controller on the old version.");
            default ->
                "The endpoint " + endpoint.url() + " answers HTTP " + trouble.status() + " for " + resource + ": "
                        + trouble.message() + ". Check the server's log.";
        };
    }

    static String ofForbidden(Stage stage) {
        return "This identity may not act as the " + stage.phase().role + " of the WorkspaceType " + stage.type()
                + ". Add " + stage.declaration() + ") to the controller, and run `hotloop install` with its jar.";
    }

    /** @param workspace empty if its path is not known */
    public static String ofNotWaiting(String workspace, Stage stage) {
        return ("The workspace " + workspace).strip() + " is not waiting for the " + stage.phase().role
                + " of the WorkspaceType " + stage.type() + ".";
    }

    static String ofRefusedClaim(Endpoint endpoint, ApiResource resource, String workspace) {
        String group = resource.group().isEmpty() ? "" : "group = \"" + resource.group() + "\", ";
        return "The workspace " + workspace + " has accepted no claim of the export " + endpoint.export() + " on "
                + resource + ". Check that @Claim(" + group + "resource = \"" + resource.plural()
                + "\") stands beside @ApiKind, and run `hotloop install` and `hotloop bind`.";
    }

    static String ofUnlisted(Endpoint endpoint) {
        return "The slice of the export " + endpoint.export() + " no longer lists " + endpoint.url()
                + ", so the work of its workspaces is held. Check the slice and the setting sliceSuffix; if that is meant,"
                + " restart the host.";
    }

    static String ofEvicted(String workspace) {
        return "The workspace " + workspace
                + " has too many objects for this host's heap, so its work is held and it is"
                + " tried again every few minutes. Delete some of them, or give the host a larger heap.";
    }

    static String ofMixedSchemas(Endpoint endpoint, String kind) {
        return "The bindings of the export " + endpoint.export() + " are at different schemas of " + kind
                + ", so new fields may be missing from the cache. If this lasts, look for a binding whose condition"
                + " BindingUpToDate is false.";
    }

    static String sentence(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
