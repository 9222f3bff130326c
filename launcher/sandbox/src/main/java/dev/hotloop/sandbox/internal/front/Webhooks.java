package dev.hotloop.sandbox.internal.front;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hotloop.connection.Pem;
import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.WebhookTargets;
import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Admission webhooks as on kcp: those of a workspace hold for the kinds that it exports, and for its own built-in ones. The
 * real server calls the front, which passes on the reviews that apply, with the objects as their workspace sees them.
 */
record Webhooks(Storage storage, Catalog catalog, Access front) {
    private static final int TIMEOUT_MILLIS = 30_000;

    /** A write as the real server is to get it. */
    Request redirected(Target target, Request request) {
        return WebhookTargets.redirected(target, request, front);
    }

    /** @param encoded the webhook's own {@code clientConfig} */
    Reply answer(String owner, String encoded, Request call) {
        JsonNode review = Json.parse(call.body());
        JsonNode request = review.path("request");
        List<JsonNode> objects = List.of(request.path("object"), request.path("oldObject")).stream()
                .filter(JsonNode::isObject)
                .toList();
        boolean annotated = request.at("/object/metadata").has("annotations");
        Optional<Resource> resource = catalog.resource(
                new GroupResource(Json.text(request, "resource", "group"), Json.text(request, "resource", "resource")));
        if (objects.isEmpty()
                || resource.isEmpty()
                || !objects.stream().allMatch(object -> storage.show(resource.get(), object))
                || !owner.equals(sourceOf(resource.get(), Meta.cluster(objects.get(0))))) {
            ObjectNode allowed =
                    Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
            allowed.putObject("response").put("uid", Json.text(request, "uid")).put("allowed", true);
            return new Reply(200, Json.body(allowed));
        }
        ((ObjectNode) request).put("namespace", Json.text(objects.get(0), "metadata", "namespace"));
        JsonNode answer = Json.parse(post(WebhookTargets.decode(encoded), Json.body(review)));
        if (!annotated && answer.path("response") instanceof ObjectNode response) {
            makeRoomForAnnotations(response);
        }
        return new Reply(200, Json.body(answer));
    }

    private String sourceOf(Resource resource, String cluster) {
        return catalog.bindingsIn(cluster)
                .filter(binding -> binding.serves(resource.id()))
                .flatMap(binding -> catalog.exportKeyOf(binding).stream())
                .map(export -> export.cluster())
                .findAny()
                .orElse(cluster);
    }

    /** The webhook saw an annotation, so its patch may count on a map that the real object lacks. */
    private static void makeRoomForAnnotations(ObjectNode response) {
        byte[] patch = Base64.getDecoder().decode(Json.text(response, "patch"));
        if (Json.parse(new Body("", patch)) instanceof ArrayNode steps) {
            steps.insertObject(0)
                    .put("op", "add")
                    .put("path", "/metadata/annotations")
                    .putObject("value");
            response.put("patch", Json.body(steps).bytes());
        }
    }

    private static Body post(JsonNode config, Body review) {
        String url = Json.text(config, "url");
        try {
            SSLContext tls =
                    Pem.context(null, new String(Base64.getDecoder().decode(Json.text(config, "caBundle")), US_ASCII));
            var connection = (HttpsURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
            try {
                connection.setSSLSocketFactory(tls.getSocketFactory());
                connection.setConnectTimeout(TIMEOUT_MILLIS);
                connection.setReadTimeout(TIMEOUT_MILLIS);
                connection.setRequestProperty("Content-Type", review.contentType());
                connection.setRequestProperty("Connection", "close");
                connection.setDoOutput(true);
                connection.setFixedLengthStreamingMode(review.bytes().length);
                connection.getOutputStream().write(review.bytes());
                try (InputStream in = connection.getInputStream()) {
                    return new Body(review.contentType(), in.readAllBytes());
                }
            } finally {
                connection.disconnect();
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new Refusal(502, "InternalError", "Post \"" + url + "\": " + e.getMessage());
        }
    }
}
