package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import io.fabric8.zjsonpatch.JsonDiff;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One AdmissionReview or ConversionReview, and its answer so far. One thread at a time works on it, but any may call
 * {@link #refused} or {@link #warn}.
 */
public final class Review {
    private final String path;
    private final ObjectNode request;
    private final ObjectNode response = Json.object();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    /** The request's object, as the defaulters so far have left it. */
    JsonNode object;

    String cluster = "";

    /** That of the bundle whose webhook runs. */
    @Nullable
    Client client;

    public Review(String path, ObjectNode request) {
        this.path = path;
        this.request = request;
        this.object = request.path("object");
    }

    /** @throws IllegalArgumentException if the body is not the kind of review that the path takes */
    static Review parse(String path, byte[] body) {
        JsonNode envelope;
        try {
            envelope = Json.parse(body);
        } catch (JacksonException e) {
            throw new IllegalArgumentException("The body is not JSON.", e);
        }
        if (envelope.path("request") instanceof ObjectNode request
                && request.path("uid").isString()) {
            Review review = new Review(path, request);
            if (review.envelope().properties().stream()
                    .allMatch(field -> field.getValue().equals(envelope.path(field.getKey())))) {
                return review;
            }
        }
        throw new IllegalArgumentException("The body is not a v1 review with a request, of the kind for its path.");
    }

    public ObjectNode request() {
        return request;
    }

    /** What a webhook adds to the answer. It is sent only if all accept. */
    public ObjectNode response() {
        return response;
    }

    String path() {
        return path;
    }

    boolean isConversion() {
        return path.startsWith("/convert/");
    }

    String operation() {
        return request.path("operation").asString("");
    }

    /**
     * The logical cluster, if the server is kcp. A review has no field for it. For a create, kcp overwrites the object's
     * annotation. Otherwise that is whatever the tenant sent, and only the stored object's can be trusted.
     */
    String annotatedCluster() {
        return request.path(operation().equals("CREATE") ? "object" : "oldObject")
                .at("/metadata/annotations/kcp.io~1cluster")
                .asString("");
    }

    Client client() {
        return Objects.requireNonNull(client);
    }

    /** The server drops a warning that has control characters. */
    void warn(String warning) {
        warnings.add(warning.replaceAll("\\p{Cc}+", " ").strip());
    }

    byte[] accepted() {
        if (isConversion()) {
            response.putObject("result").put("status", "Success");
            return answer(response);
        }
        response.put("allowed", true);
        if (!object.equals(request.path("object"))) {
            byte[] patch = Json.bytes(JsonDiff.asJson(request.path("object"), object));
            response.put("patchType", "JSONPatch")
                    .put("patch", Base64.getEncoder().encodeToString(patch));
        }
        return answer(response);
    }

    /** @param code the HTTP status that the server is to give its client */
    byte[] refused(int code, String message) {
        ObjectNode status =
                Json.object().put("status", "Failure").put("code", code).put("message", message);
        return answer(
                isConversion()
                        ? Json.object().set("result", status)
                        : Json.object().put("allowed", false).set("status", status));
    }

    private byte[] answer(ObjectNode outcome) {
        outcome.set("uid", request.path("uid"));
        if (!warnings.isEmpty()) {
            outcome.set("warnings", Json.tree(warnings));
        }
        return Json.bytes(envelope().set("response", outcome));
    }

    private ObjectNode envelope() {
        return isConversion()
                ? Json.object().put("apiVersion", "apiextensions.k8s.io/v1").put("kind", "ConversionReview")
                : Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    }
}
