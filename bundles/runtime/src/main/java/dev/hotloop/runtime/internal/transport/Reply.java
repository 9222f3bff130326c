package dev.hotloop.runtime.internal.transport;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A whole answer of the server. */
public final class Reply {
    private static final int LONGEST_MESSAGE = 1000;

    private final int status;
    private final byte[] body;
    private final Duration retryAfter;

    public Reply(int status, byte[] body, Duration retryAfter) {
        this.status = status;
        this.body = body;
        this.retryAfter = retryAfter;
    }

    public int status() {
        return status;
    }

    public boolean ok() {
        return status / 100 == 2;
    }

    /** How long the server asked to be left alone, or zero. */
    public Duration retryAfter() {
        return retryAfter;
    }

    public byte[] body() {
        return body;
    }

    /** The body, or an empty object if it is no JSON: some errors are plain text. */
    public JsonNode json() {
        try {
            return Json.parse(body);
        } catch (JacksonException e) {
            return Json.object();
        }
    }

    /** Whether the server says that this very object is absent. Other 404s are about its kind or its workspace. */
    public boolean lacks(String name) {
        if (status != 404) {
            return false;
        }
        JsonNode details = json().path("details");
        return details.path("name").asString("").endsWith(name)
                && (!details.path("kind").asString("").equals("workspaces")
                        || details.path("name").asString("").equals(name));
    }

    public String message() {
        String text = json().path("message").asString("");
        text = (text.isEmpty() ? new String(body, StandardCharsets.UTF_8) : text).strip();
        return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
    }

    /** @param failed what could not be done, such as "Cannot read Widget a in root:shop" */
    public ApiException failure(String failed) {
        String said = failed + ": " + message();
        return switch (status) {
            case 401 ->
                new ApiException.Forbidden(
                        failed
                                + ": the server refuses the credential. Get a fresh kubeconfig, for example from `hotloop install`.");
            case 403 -> new ApiException.Forbidden(said);
            case 404 -> new ApiException.NotFound(said);
            case 409 ->
                json().path("reason").asString("").equals("AlreadyExists")
                        ? new ApiException.Exists(said)
                        : new ApiException.Conflict(said, List.of());
            case 400, 405, 413, 415, 422 -> new ApiException.Invalid(said);
            default -> new ApiException.Unavailable(said + " (HTTP " + status + ")", retryAfter, null);
        };
    }
}
