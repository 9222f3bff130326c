package dev.hotloop.runtime.admin;

import dev.hotloop.runtime.ApiException;
import java.util.Map;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What {@code hotloop install} has stored about webhooks, for the bundle that serves them. Thread-safe. Each call asks the
 * server, and fails with an {@link ApiException} whose message is fit to show.
 */
@ProviderType
public interface WebhookSetup {
    /**
     * A property of a service that exists while that bundle does not listen. Its value is the reason. A host that has
     * webhooks is then not ready.
     */
    String CLOSED = "hotloop.webhooks.closed";

    /** The reason while nothing is known to be wrong. */
    String OPENING = "The port for webhooks is not open yet.";

    /** The data of the Secret {@code hotloop-webhooks}, decoded. It holds a private key. */
    Map<String, String> secret();

    /** The {@linkplain Webhooks#paths paths} of the admission webhooks that the API server calls. */
    Set<String> registeredPaths();
}
