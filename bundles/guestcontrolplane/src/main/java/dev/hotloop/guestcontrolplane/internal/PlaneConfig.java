package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.guestcontrolplane.internal.store.Limits;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "guestcontrolplane", description = "The feeds and hubs of guest control planes")
public @interface PlaneConfig {
    String PID = "hotloop.guestcontrolplane";

    @AttributeDefinition(description = "The workspaces to serve, as paths in which * stands for any text")
    String[] workspaces() default "*";

    @AttributeDefinition(
            description = "The absolute path of a volume that follows workspaces from host to host."
                    + " With several hosts, hubs open only there")
    String sharedVolume() default "";

    @AttributeDefinition(description = "How long one call into a listener may take before it is interrupted", min = "1")
    int callSeconds() default 120;

    @AttributeDefinition(description = "How many events may wait for one guest's acknowledgement", min = "1")
    int queueEvents() default Limits.QUEUE_EVENTS;

    @AttributeDefinition(description = "How many acknowledged events a queue remembers, to spot repeats", min = "0")
    int historyEvents() default Limits.HISTORY_EVENTS;

    @AttributeDefinition(description = "The largest record of an event, in bytes", min = "1", max = "61440")
    int recordBytes() default Limits.RECORD_BYTES;
}
