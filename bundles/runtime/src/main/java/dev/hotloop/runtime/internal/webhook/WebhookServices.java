package dev.hotloop.runtime.internal.webhook;

import dev.hotloop.runtime.Defaulter;
import dev.hotloop.runtime.DeleteValidator;
import dev.hotloop.runtime.Validator;
import java.util.ArrayList;
import java.util.List;

/** The services that authors publish, and the webhooks that they stand for. */
public final class WebhookServices {
    public static final List<Class<?>> INTERFACES = List.of(Defaulter.class, Validator.class, DeleteValidator.class);

    private WebhookServices() {}

    /** @throws IllegalArgumentException if the service does not name a kind that can have a webhook */
    public static List<Webhook> webhooksOf(Object service) {
        List<Webhook> webhooks = new ArrayList<>();
        if (service instanceof Defaulter<?> defaulter) {
            webhooks.add(AdmissionWebhook.defaulting(defaulter));
        }
        if (service instanceof Validator<?> validator) {
            webhooks.add(AdmissionWebhook.validating(validator));
        }
        if (service instanceof DeleteValidator<?> validator) {
            webhooks.add(AdmissionWebhook.validatingDeletes(validator));
        }
        return List.copyOf(webhooks);
    }
}
