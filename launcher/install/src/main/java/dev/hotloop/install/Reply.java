package dev.hotloop.install;

import tools.jackson.databind.JsonNode;

/**
 * The server's answer to one request.
 *
 * @param body a string node if the answer was not JSON
 */
public record Reply(int status, JsonNode body) {
    public boolean ok() {
        return status / 100 == 2;
    }

    /** Why the server refused. */
    public String message() {
        return (body.isString() ? body.asString() : body.path("message").asString("no reason given")).strip();
    }

    /**
     * The body of a success.
     *
     * @param action what was tried, such as {@code create APIExport a in root:b}
     */
    JsonNode orFail(String action) {
        if (ok()) {
            return body;
        }
        String remedy = switch (status) {
            case 403 -> "use the kubeconfig of someone who administers that workspace";
            case 404 -> "check the workspace's path, and that the kubeconfig points at the right server";
            case 400, 422 -> "correct what it names";
            default -> "try again";
        };
        throw new InstallException("cannot " + action + ": " + message() + " (HTTP " + status + "); " + remedy);
    }
}
