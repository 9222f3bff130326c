package dev.hotloop.runtime.internal.topology;

import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.ListWatch;

/** Words a failed list or watch as one line with its remedy. */
final class Troubles {
    private static final String REFUSED =
            "The server refuses the credential. Get a fresh kubeconfig, for example from `hotloop install`.";

    private Troubles() {}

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

    static String ofWatch(Endpoint endpoint, ApiResource resource, ListWatch.Trouble trouble) {
        String export = endpoint.export();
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
                endpoint.plain()
                        ? "The kind " + resource + " is not served. Run `hotloop install` with the controller's jar."
                        : "The kind " + resource + " is not served by the export " + export
                                + ". Check the kind's export, or add a"
                                + " claim for it, and run `hotloop install` with the controller's jar.";
            default ->
                "The endpoint " + endpoint.url() + " answers HTTP " + trouble.status() + " for " + resource + ": "
                        + trouble.message() + ". Check the server's log.";
        };
    }

    static String sentence(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
