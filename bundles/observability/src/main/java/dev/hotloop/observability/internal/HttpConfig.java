package dev.hotloop.observability.internal;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "Observability", description = "Where metrics, probes and the status page are served")
@interface HttpConfig {
    String PID = "hotloop.observability";

    @AttributeDefinition(description = "The address to listen on; 0.0.0.0 is every address")
    String address() default "127.0.0.1";

    @AttributeDefinition(
            description = "The port to listen on; with 0, a free one, which `status` shows",
            min = "0",
            max = "65535")
    int port() default 0;
}
