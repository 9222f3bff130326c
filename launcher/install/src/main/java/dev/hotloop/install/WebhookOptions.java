package dev.hotloop.install;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the API server reaches the hosts' webhooks. Null stands for what an earlier installation was told.
 *
 * @param url to which a webhook's path is added
 * @param authority whom it trusts there: the path of a PEM file, {@code system} or {@code own}
 * @param patience how long to wait for a host to answer a new webhook. With zero, no host is asked, and such webhooks
 *     are left for a later {@link Installer#registerWebhooks}.
 */
public record WebhookOptions(@Nullable String url, @Nullable String authority, Duration patience) {
    /** Longer than a host takes to notice a change of the Secret. */
    public static final Duration PATIENCE = Duration.ofSeconds(8);

    public static final WebhookOptions REMEMBERED = new WebhookOptions(null, null, PATIENCE);

    /** For a caller that deploys the jars next, and then calls {@link Installer#registerWebhooks}. */
    public static final WebhookOptions BEFORE_DEPLOY = new WebhookOptions(null, null, Duration.ZERO);
}
