package dev.hotloop.webhooks.internal;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "Webhooks", description = "Where the bundles' webhooks are served, and to whom")
@interface WebhooksConfig {
    String PID = "hotloop.webhooks";
    String FILE = "etc/" + PID + ".cfg";

    @AttributeDefinition(
            description = "The address to listen on; 0.0.0.0 is every address, and with none, webhooks are not served")
    String address() default "";

    @AttributeDefinition(description = "The port to listen on; with 0, a free one", min = "0", max = "65535")
    int port() default 9443;

    @AttributeDefinition(description = "The addresses or CIDR ranges that may connect", required = false)
    String[] callers() default {};

    @AttributeDefinition(description = "A PEM file of the authorities whose client certificates may ask for admission")
    String clientCa() default "";

    @AttributeDefinition(description = "A PEM file with the chain to present, in place of one that the host makes")
    String certificate() default "";

    @AttributeDefinition(description = "A PEM file with its key, unless that is in the same file")
    String key() default "";
}
