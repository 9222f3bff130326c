package dev.hotloop.marketintents.internal;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "marketintents", description = "Delivers the market's objects and makes its writes.")
public @interface MarketIntentsConfig {
    @AttributeDefinition(description = "Patterns of the workspaces to serve, of those that the host serves.")
    String[] workspaces() default "*";

    @AttributeDefinition(
            description = "How many calls one subscriber gets at once in one workspace.",
            min = "1",
            max = "256")
    int subscriberThreads() default 4;

    @AttributeDefinition(
            description = "How long one call into a subscriber may take before it is interrupted.",
            min = "1")
    int callSeconds() default 120;

    @AttributeDefinition(
            description =
                    "How long the running calls of a subscriber that leaves may take before they are interrupted.",
            min = "0",
            max = "300")
    int unsubscribeSeconds() default 5;
}
