package dev.hotloop.webhooks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.admin.Webhooks;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Hands a call to the runtime, which limits its time, or answers the probe of {@code hotloop install}. */
record Reviews(Webhooks webhooks) {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reply(int status, String type, byte[] body) {
        static Reply text(int status, String message) {
            return new Reply(status, "text/plain; charset=utf-8", (message + "\n").getBytes(UTF_8));
        }
    }

    /** An API server presents no client certificate for a conversion, which shows nothing but what it was sent. */
    static boolean isOpenToAll(String path) {
        return path.startsWith("/convert/");
    }

    Reply answer(String path, byte[] body) throws InterruptedException {
        try {
            return new Reply(
                    200,
                    "application/json",
                    path.equals("/probe")
                            ? probe(body)
                            : webhooks.review(path, body).get());
        } catch (JacksonException e) {
            return Reply.text(400, "The body is no review.");
        } catch (ExecutionException e) {
            return e.getCause() instanceof IllegalArgumentException bad
                    ? Reply.text(400, String.valueOf(bad.getMessage()))
                    : Reply.text(503, "The host cannot answer now.");
        }
    }

    /** A refusal, since only its message reaches the installer. */
    private byte[] probe(byte[] body) {
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        review.putObject("response")
                .put(
                        "uid",
                        JsonMapper.shared().readTree(body).at("/request/uid").asString(""))
                .put("allowed", false)
                .putObject("status")
                .put(
                        "message",
                        webhooks.paths().stream()
                                .sorted()
                                .collect(Collectors.joining("] [", "the host answers [", "]")));
        return Json.bytes(review);
    }
}
