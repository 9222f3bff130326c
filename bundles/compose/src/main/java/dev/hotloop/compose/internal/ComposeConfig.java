package dev.hotloop.compose.internal;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "compose", description = "Turns roots such as MarketBidder into their children.")
@interface ComposeConfig {
    @AttributeDefinition(
            description = "The directory below which each component is told to keep its state, on the machine that runs"
                    + " it. Compose itself writes nothing there.")
    String stateRoot() default "/var/lib/socialweb";

    @AttributeDefinition(
            description = "How many roots of each kind are reconciled at once. 0 means one in each workspace.",
            min = "0",
            max = "256")
    int workers() default 0;

    @AttributeDefinition(
            description = "How often a settled root is checked against the cache without an event. 0 means never.",
            min = "0")
    int resyncSeconds() default 600;

    @AttributeDefinition(
            description = "Top-level spec keys that others may set on children, as Kind.key or *.key.",
            required = false)
    String[] exemptKeys() default {};
}
