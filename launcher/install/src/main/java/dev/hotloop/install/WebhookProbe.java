package dev.hotloop.install;

import dev.hotloop.manifests.Webhook;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has the API server itself call a host, which tries the URL, the certificates and the host's settings. For a moment it
 * registers a webhook that matches one ConfigMap, and creates that as a dry run. A host refuses it, and lists its paths.
 */
record WebhookProbe(WebhookEndpoint endpoint) {
    private static final String LABEL = "hotloop.dev/probe";

    /** @param message what the API server said, which has each path that the host answers in brackets */
    record Answer(String message) {
        boolean has(String path) {
            return message.contains("[" + path + "]");
        }
    }

    /**
     * Asks until a host answers all those paths, or time is up. The API server takes up the objects of one kind in order,
     * so when this returns, earlier changes to that kind are in effect.
     */
    Answer ask(WebhookConfiguration type, Collection<String> paths, Duration patience) {
        Store provider = endpoint.provider();
        String name = "hotloop-probe-" + UUID.randomUUID();
        ObjectNode entry = WebhookConfiguration.entry(
                        "probe.hotloop.dev",
                        new Webhook(false, "", "v1", "configmaps", List.of("CREATE")),
                        endpoint.clientConfig("/probe"))
                .put("timeoutSeconds", 5);
        entry.withObject("/objectSelector/matchLabels").put(LABEL, name);
        ObjectNode configuration = type.named(name, List.of(entry));
        ObjectNode subject = Identity.namespaced("v1", "ConfigMap", name);
        subject.withObject("/metadata/labels").put(LABEL, name);
        try {
            // A create that fails may have been stored.
            provider.on(configuration, Resource::create).orFail("create " + provider.describe(configuration));
            Answer first = answer(Polling.SHORT.until(() -> create(subject), reply -> !reply.ok()));
            return paths.stream().allMatch(first::has)
                    ? first
                    : new Polling(patience)
                            .until(
                                    () -> answer(create(subject)),
                                    answer -> paths.stream().allMatch(answer::has));
        } finally {
            provider.on(configuration, Resource::delete);
        }
    }

    private Reply create(ObjectNode subject) {
        return endpoint.provider()
                .plane()
                .request(
                        endpoint.provider().workspace(),
                        "POST",
                        "/api/v1/namespaces/default/configmaps?dryRun=All",
                        subject);
    }

    private static Answer answer(Reply reply) {
        return new Answer(reply.ok() ? "it called no webhook" : reply.message());
    }
}
