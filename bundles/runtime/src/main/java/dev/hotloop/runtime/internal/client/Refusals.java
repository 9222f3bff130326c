package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.transport.Reply;
import java.time.Duration;
import java.util.List;

/** Turns a failed request into an {@link ApiException} that names the remedy. */
final class Refusals {
    private static final String STRICT = "strict decoding error: ";

    private Refusals() {}

    /**
     * @param failed what could not be done, such as "Cannot read Widget a in root:shop"
     * @param name empty for a request about many objects
     */
    static ApiException of(ApiResource resource, Reply reply, String failed, String name) {
        if (reply.status() == 404 && (name.isEmpty() || !reply.lacks(name))) {
            return new ApiException.Unavailable(failed + ": the server does not serve " + resource
                    + " there. Check that the export has or claims the kind, and run `hotloop install`."
                    + (resource.builtIn()
                            ? ""
                            : " If it is claimed from another export, the workspace must bind that one too."));
        }
        // Quotas and admission refuse with 403 too, in other words.
        if (reply.status() == 403 && reply.message().contains(" cannot ")) {
            return new ApiException.Forbidden(failed + ": " + reply.message() + ". " + toGetTheRight(resource));
        }
        ApiException failure = reply.failure(failed);
        if (!(failure instanceof ApiException.Invalid)) {
            return failure;
        }
        // Before it names the unknown fields, the server quotes the whole patched object.
        String message = reply.json().path("message").asString("");
        if (message.contains(STRICT)) {
            return new ApiException.Invalid(
                    failed + ": " + message.substring(message.lastIndexOf(STRICT) + STRICT.length())
                            + ". If the field is new, run `hotloop install`.");
        }
        if (resource.plural().equals("secrets") && resource.group().isEmpty()) {
            // The server's message can quote the content.
            List<String> fields = reply.json()
                    .at("/details/causes")
                    .valueStream()
                    .map(cause -> cause.path("field").asString(""))
                    .toList();
            return new ApiException.Invalid(
                    failed + ": the server refuses it (HTTP " + reply.status() + "). Check its fields " + fields + ".");
        }
        return failure;
    }

    /** Like {@link #of}, for a service cluster, where neither claims nor {@code hotloop install} help. */
    static ApiException on(String cluster, ApiResource resource, Reply reply, String failed, String name) {
        String said = failed + ": " + reply.message();
        if (reply.status() == 404 && (name.isEmpty() || !reply.lacks(name))) {
            return new ApiException.Unavailable(
                    failed + ": the cluster " + cluster + " does not serve " + resource + ". Install the kind there.");
        }
        if (reply.json().at("/details/causes/0/reason").asString("").equals("NamespaceTerminating")) {
            return new ApiException.Unavailable(said);
        }
        if (reply.status() == 401 || (reply.status() == 403 && reply.message().contains(" cannot "))) {
            return new ApiException.Forbidden(
                    said + ". Check the user of " + ServiceCluster.fileOf(cluster) + ", and its rights there.");
        }
        return of(resource, reply, failed, name);
    }

    static ApiException unknownOutcome(String failed, Exception cause) {
        return new ApiException.Unavailable(failed + ": " + cause.getMessage(), Duration.ZERO, cause);
    }

    private static String toGetTheRight(ApiResource resource) {
        String group = resource.group();
        if (!resource.builtIn()) {
            return "Run `hotloop install`, which gives the host its rights.";
        }
        return "Check that @Claim(" + (group.isEmpty() ? "" : "group = \"" + group + "\", ") + "resource = \""
                + resource.plural() + "\") stands beside @ApiKind, and run `hotloop install` and `hotloop bind`.";
    }
}
