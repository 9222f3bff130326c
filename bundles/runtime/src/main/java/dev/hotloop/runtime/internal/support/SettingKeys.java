package dev.hotloop.runtime.internal.support;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.osgi.service.metatype.annotations.Option;

/** The names, meanings and defaults of the runtime's settings. {@link RuntimeConfig} holds their values. */
@ObjectClassDefinition(name = "Runtime", description = "What every controller runs on.")
public @interface SettingKeys {
    @AttributeDefinition(
            description = "The workspaces that this host serves: paths with * for any text, separated by commas.")
    String workspaces() default "*";

    @AttributeDefinition(
            description = "Where requests go: through the export's virtual workspace, or direct to the workspace,"
                    + " which costs kcp half as much but needs permissions in every workspace.",
            options = {@Option(value = "virtual"), @Option(value = "direct")})
    String writeRoute() default "virtual";

    @AttributeDefinition(
            description =
                    "How long running reconciles may finish at a hand-over before they are interrupted and may write no more.",
            min = "0")
    int drainSeconds() default 10;

    @AttributeDefinition(
            description = "How long one reconcile may take before it is interrupted and counts as failed.",
            min = "1")
    int reconcileSeconds() default 120;

    @AttributeDefinition(
            description =
                    "How long the server may take to answer a request, or stay silent in the middle of an answer.",
            min = "1")
    int requestSeconds() default 30;

    @AttributeDefinition(
            description =
                    "How long one watch request lasts. A watch that has gone silent is replaced at most 5 seconds after that.",
            min = "1")
    int watchSeconds() default 120;

    @AttributeDefinition(
            description =
                    "How many requests to one workspace may be under way at once. One more fails at once, and its key backs off.",
            min = "1")
    int requestsInFlight() default 128;

    @AttributeDefinition(
            description = "The size of the largest object that is cached. A larger one fails only its own reconciles.",
            min = "1024")
    int objectBytes() default 4194304;

    @AttributeDefinition(
            description = "How deeply a cached object may be nested. A deeper one fails only its own reconciles.",
            min = "16",
            max = "500")
    int objectDepth() default 200;

    @AttributeDefinition(
            description =
                    "How much of objects' content is cached for all workspaces together; 0 for a third of the heap."
                            + " Past it, the workspaces that hold most have their largest objects read from the server.",
            min = "0")
    int cacheMegabytes() default 0;

    @AttributeDefinition(
            description =
                    "How much of objects' content is cached for any one workspace; 0 for all the room that the others leave.",
            min = "0")
    int workspaceCacheKilobytes() default 0;

    @AttributeDefinition(description = "For how many objects each controller remembers its last runs.", min = "0")
    int historyKeys() default 1000;

    @AttributeDefinition(
            description =
                    "Follow the endpoint slice named like each export with this added, such as -east for a kcp Partition.",
            required = false)
    String sliceSuffix() default "";

    @AttributeDefinition(
            description = "standby: one host is active and the others wait with warm caches."
                    + " sharded: the live hosts divide the workspaces. single: the same as standby.",
            options = {@Option(value = "standby"), @Option(value = "sharded"), @Option(value = "single")})
    String hosts() default "standby";

    @AttributeDefinition(description = "How long a silent host keeps its work before another takes it.", min = "3")
    int leaseSeconds() default 15;
}
