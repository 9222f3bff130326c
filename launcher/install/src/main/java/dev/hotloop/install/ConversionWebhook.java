package dev.hotloop.install;

import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The webhook through which the server has a host convert objects between versions. */
final class ConversionWebhook {
    static final String CLIENT_CONFIG = "/conversion/webhook/clientConfig";
    private static final String KEPT = "hotloop.dev/kept";
    private static final String UNCONVERTED = "hotloop.dev/unconverted";

    private ConversionWebhook() {}

    static String path(JsonNode spec) {
        return "/convert/" + spec.path("group").asString() + "/"
                + spec.at("/names/plural").asString();
    }

    /**
     * Gives an APIResourceSchema that needs a webhook, and names none, the hosts' address and a name of its own.
     *
     * @return whether it did
     */
    static boolean address(ObjectNode schema, WebhookEndpoint hosts) {
        ObjectNode spec = schema.withObjectProperty("spec");
        if (!SchemaComparison.converts(spec) || !spec.at(CLIENT_CONFIG).isMissingNode()) {
            return false;
        }
        ObjectNode webhook = spec.withObject("/conversion/webhook");
        webhook.putArray("conversionReviewVersions").add("v1");
        webhook.set("clientConfig", hosts.clientConfig(path(spec)));
        Documents.extendName(schema, Authorship.hash("", webhook));
        return true;
    }

    /** Why the host could not convert the object, if so. */
    static Optional<String> failureOf(JsonNode object) {
        return object.at("/metadata/annotations").path(UNCONVERTED).stringValueOpt();
    }

    /** Whether a host refuses to convert the object, as it was read, into the stored version. */
    static boolean isTooLarge(JsonNode object) {
        return object.at("/metadata/annotations").path(KEPT).asString("").equals("too-large");
    }

    /** Whether the object may hold values that it shows only when it is read in the given version. */
    static boolean keepsValuesOf(JsonNode object, String version) {
        // The annotation is JSON with a key for each version. A long one is compressed, and may hold any version.
        String kept = object.at("/metadata/annotations").path(KEPT).asString("{}");
        return failureOf(object).isPresent() || !kept.startsWith("{") || kept.contains("\"" + version + "\":");
    }
}
