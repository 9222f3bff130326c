package dev.hotloop.runtime.internal.cache;

import dev.hotloop.runtime.Json;
import tools.jackson.databind.node.ObjectNode;

/** The Secret with the key of the webhooks' authority. A bundle that may read Secrets gets this one without its data. */
public final class WebhookSecret {
    public static final String NAME = "hotloop-webhooks";

    private static final String TYPE = "hotloop.dev/webhooks";

    private WebhookSecret() {}

    /** Any other object of that name stays as it is. */
    static byte[] withoutData(byte[] object) {
        try {
            ObjectNode tree = (ObjectNode) Json.parse(object);
            return tree.path("type").equals(tree.stringNode(TYPE)) ? Json.bytes(tree.without("data")) : object;
        } catch (RuntimeException tenantsObject) {
            // One that is too deep to parse must fail only its own reads, and not the watch.
            return object;
        }
    }
}
