package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.transport.Reply;
import tools.jackson.databind.JsonNode;

/**
 * A request to a subresource, or a review, which is sent as it is given.
 *
 * @param subresource empty for a review
 */
record RawRequest(String method, String subresource, String query, JsonNode body) {

    /** The right that the bundle needs on the kind itself. */
    String verb() {
        return switch (method) {
            case "GET" -> "get";
            case "PUT", "PATCH" -> "patch";
            case "POST" -> deletes() ? "delete" : "create";
            default -> throw new UnsupportedOperationException(method + " is not supported for a subresource.");
        };
    }

    boolean deletes() {
        return subresource.equals("eviction");
    }

    String url(Remote remote, Key key) {
        String path = subresource.isEmpty()
                ? remote.url() + remote.resource().path(key.namespace())
                : remote.address(key) + "/" + subresource;
        return path + "?" + query;
    }

    /** @return the body of the answer */
    byte[] send(Remote remote, Key key) {
        String failed = "Cannot " + method + " " + (subresource.isEmpty() ? "" : "the " + subresource + " of ")
                + remote.describe(key);
        Reply reply = method.equals("GET")
                ? remote.read(url(remote, key), failed)
                : remote.session().writer().send(remote, key, this, failed);
        if (reply.status() == 404 && !subresource.isEmpty() && !reply.lacks(key.name())) {
            throw new ApiException.Invalid(failed + ": the server does not serve that subresource there.");
        }
        if (!reply.ok()) {
            throw remote.refusal(reply, failed, key.name());
        }
        return reply.body();
    }

    /** @param path of a discovery document */
    static byte[] discover(Remote remote, String path) {
        String failed = "Cannot read " + path + " of " + remote.workspace();
        Reply reply = remote.read(remote.url() + path, failed);
        if (!reply.ok()) {
            throw reply.failure(failed);
        }
        return reply.body();
    }
}
