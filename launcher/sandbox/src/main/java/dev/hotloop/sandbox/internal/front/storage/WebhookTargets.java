package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.Access;
import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Points each webhook at the front, with its workspace and its own {@code clientConfig} in the path, and back again. */
public final class WebhookTargets {
    public static final String PATH = "webhooks";

    private static final String FIELD = "clientConfig";

    private WebhookTargets() {}

    public static Request redirected(Target target, Request request, Access front) {
        if (!Builtin.WEBHOOKS.contains(target.resource()) || request.method().equals("DELETE")) {
            return request;
        }
        JsonNode document = Json.parse(request.body());
        for (JsonNode webhook : document.findParents(FIELD)) {
            if (!Json.text(webhook, FIELD, "url").startsWith("https://")) {
                throw Refusal.lacking("webhooks without an https URL");
            }
            String encoded = Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(Json.body(webhook.path(FIELD)).bytes());
            try {
                ((ObjectNode) webhook)
                        .putObject(FIELD)
                        .put("url", String.join("/", front.url(), PATH, target.cluster(), encoded))
                        .put("caBundle", Files.readAllBytes(front.certificate()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return request.withBody(Json.body(request.body().contentType(), document));
    }

    static void restore(Resource resource, JsonNode object) {
        if (Builtin.WEBHOOKS.contains(resource)) {
            for (JsonNode webhook : object.path("webhooks")) {
                String url = Json.text(webhook, FIELD, "url");
                ((ObjectNode) webhook).set(FIELD, decode(url.substring(url.lastIndexOf('/') + 1)));
            }
        }
    }

    public static JsonNode decode(String encoded) {
        return Json.parse(new Body("", Base64.getUrlDecoder().decode(encoded)));
    }
}
