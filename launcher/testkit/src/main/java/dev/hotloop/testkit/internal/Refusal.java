package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import tools.jackson.databind.node.ObjectNode;

/** The server's answer to a request that it does not carry out. */
final class Refusal extends RuntimeException {
    private final int code;
    private final String reason;
    private final ObjectNode details = Json.object();

    Refusal(int code, String reason, String message) {
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    static Refusal notFound(String plural, String name) {
        Refusal refusal = new Refusal(404, "NotFound", plural + " \"" + name + "\" not found");
        refusal.details.put("kind", plural).put("name", name);
        return refusal;
    }

    static Refusal invalid(String field, String problem) {
        Refusal refusal = new Refusal(422, "Invalid", field + ": " + problem);
        refusal.details.putArray("causes").addObject().put("field", field);
        return refusal;
    }

    static Refusal conflict(String message) {
        return new Refusal(409, "Conflict", message);
    }

    /** @param what a real server would do */
    static Refusal unsupported(String what) {
        return new Refusal(
                400,
                "BadRequest",
                "FakeHost does not support " + what + ". Test that on a server, with Hotloop.withProject()");
    }

    int code() {
        return code;
    }

    ObjectNode status() {
        return Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("status", "Failure")
                .put("code", code)
                .put("reason", reason)
                .put("message", getMessage())
                .set("details", details);
    }
}
