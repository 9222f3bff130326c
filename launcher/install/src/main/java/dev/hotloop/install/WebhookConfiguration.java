package dev.hotloop.install;

import dev.hotloop.manifests.Webhook;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The two kinds of object that register admission webhooks. Each jar has at most one of each. */
enum WebhookConfiguration {
    MUTATING("MutatingWebhookConfiguration"),
    VALIDATING("ValidatingWebhookConfiguration");

    static final String API = "admissionregistration.k8s.io/v1";
    /** Holds the jar's symbolic name. The host reads it too. */
    private static final String JAR = "hotloop.dev/jar";
    /** Longer than a host's own deadline for a review, so that the host's refusal reaches the user. */
    private static final int TIMEOUT_SECONDS = 10;

    final String kind;

    WebhookConfiguration(String kind) {
        this.kind = kind;
    }

    static WebhookConfiguration of(Webhook webhook) {
        return webhook.mutating() ? MUTATING : VALIDATING;
    }

    /** Empty if the object is not that of a jar. */
    static String jarOf(JsonNode object) {
        return Documents.isOurs(object)
                ? object.at("/metadata/annotations").path(JAR).asString("")
                : "";
    }

    ObjectNode forJar(String jar, List<? extends JsonNode> entries) {
        ObjectNode object = named("hotloop-" + jar.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]", "-"), entries);
        object.withObject("/metadata/annotations").put(JAR, jar);
        return object;
    }

    ObjectNode named(String name, List<? extends JsonNode> entries) {
        ObjectNode object = Documents.named(API, kind, name);
        object.putArray("webhooks").addAll(entries);
        return object;
    }

    /** Tenants see it in a refusal. */
    static String nameOf(Webhook webhook) {
        return webhook.version() + "." + webhook.plural() + "." + webhook.group();
    }

    static ObjectNode entry(String name, Webhook webhook, ObjectNode clientConfig) {
        ObjectNode entry = Documents.JSON
                .createObjectNode()
                .put("name", name)
                .put("failurePolicy", "Fail")
                .put("matchPolicy", "Equivalent")
                .put("sideEffects", "None")
                .put("timeoutSeconds", TIMEOUT_SECONDS)
                .set("clientConfig", clientConfig);
        entry.putArray("admissionReviewVersions").add("v1");
        ObjectNode rule = entry.putArray("rules").addObject();
        rule.putArray("apiGroups").add(webhook.group());
        rule.putArray("apiVersions").add(webhook.version());
        rule.putArray("resources").add(webhook.plural());
        webhook.operations().forEach(rule.putArray("operations")::add);
        return entry;
    }
}
