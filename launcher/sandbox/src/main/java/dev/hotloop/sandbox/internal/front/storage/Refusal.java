package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.http.Reply;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Ends a request with a Kubernetes {@code Status}. */
public final class Refusal extends RuntimeException {
    private final int code;
    private final String reason;

    public Refusal(int code, String reason, String message) {
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    public static Refusal badRequest(String message) {
        return new Refusal(400, "BadRequest", message);
    }

    public static Refusal forbidden(String message) {
        return new Refusal(403, "Forbidden", message);
    }

    public static Refusal notFound(String message) {
        return new Refusal(404, "NotFound", message);
    }

    public static Refusal noSuchResource() {
        return notFound("the server could not find the requested resource");
    }

    public static Refusal notAllowed(String message) {
        return new Refusal(405, "MethodNotAllowed", message);
    }

    public static Refusal conflict(String message) {
        return new Refusal(409, "Conflict", message);
    }

    /** For what kcp can do and the front cannot. */
    public static Refusal lacking(String what) {
        return badRequest("the sandbox's kube backend does not support " + what + "; use the kcp backend for that");
    }

    /** Passes on what the real server said. */
    public static Refusal of(Reply reply) {
        JsonNode status = reply.body().is("json") ? Json.parse(reply.body()) : Json.object();
        String message = Json.text(status, "message");
        return new Refusal(
                reply.status(), Json.text(status, "reason"), message.isEmpty() ? "status " + reply.status() : message);
    }

    public int code() {
        return code;
    }

    public Reply reply() {
        ObjectNode status = Json.object().put("kind", "Status").put("apiVersion", "v1");
        status.putObject("metadata");
        status.put("status", "Failure")
                .put("message", getMessage())
                .put("reason", reason)
                .put("code", code);
        return new Reply(code, Json.body(status));
    }
}
