package dev.hotloop.cluster.internal.pass;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings as Config Admin gives them. {@link ClusterSettings} is their checked form. */
@ObjectClassDefinition(name = "cluster", description = "The cluster controller and its default Pass.")
public @interface ClusterConfig {
    String PID = "hotloop.cluster";

    @AttributeDefinition(
            description = "The workspace that holds the stores and members. Do not change it while Clusters exist.")
    String hostWorkspace() default "root:hosts";

    @AttributeDefinition(description = "How many Clusters get a pass at once. 0 or less means 32.")
    int workers() default 32;

    @AttributeDefinition(
            required = false,
            description =
                    "Empty: a Pass from another bundle if there is one, else the default. 'default': always the"
                            + " default. Else the hotloop.pass property of the only Pass to use; Clusters wait while it is away.")
    String pass() default "";

    @AttributeDefinition(
            description = "auto: use a published Demand, and keep a Cluster's nodes while the one that it had is away."
                    + " required: keep them whenever there is none. default: always use spec.nodes.")
    String demand() default "auto";

    @AttributeDefinition(
            description = "auto: use a published Probe, and pass no member while one that was in use is away."
                    + " required: pass none whenever there is no Probe. default: pass every Running member.")
    String probe() default "auto";

    @AttributeDefinition(
            description =
                    "The members of each control plane. Also known: ccm, esowh, eso, link-apiserver, link-openbao.")
    String[] members() default {"front", "kine@a", "bao", "k3s@a"};

    @AttributeDefinition(required = false, description = "Put before the name of each unit and slice.")
    String unitPrefix() default "";

    @AttributeDefinition(
            required = false,
            description = "Entries MEMBER=PROGRAM. Without one, a member runs the program of its name.")
    String[] exec() default {};

    @AttributeDefinition(
            required = false,
            description = "Entries MEMBER=ARGUMENT, one for each argument. {key} stands for the Cluster's key.")
    String[] argv() default {};

    @AttributeDefinition(
            required = false,
            description = "Entries MEMBER=NAME=VALUE. {key} stands for the Cluster's key.")
    String[] env() default {};

    @AttributeDefinition(required = false, description = "Where bao listens. {key} stands for the Cluster's key.")
    String baoListen() default "";

    @AttributeDefinition(min = "0", max = "65535", description = "Copied into each NodeClaim.")
    int apiserverPort() default 0;

    @AttributeDefinition(required = false, description = "Copied into each NodeClaim, with {key} filled in.")
    String advertiseAddress() default "";

    @AttributeDefinition(required = false, description = "Copied into each NodeClaim, with {key} filled in.")
    String tokenFile() default "";

    @AttributeDefinition(required = false, description = "Copied into each NodeClaim, with {key} filled in.")
    String nodePasswordFile() default "";

    @AttributeDefinition(required = false, description = "Copied into each NodeClaim, with {key} filled in.")
    String serverCAFile() default "";

    @AttributeDefinition(min = "0", description = "The most nodes that one Cluster gets.")
    int maxNodes() default 10;

    @AttributeDefinition(min = "1", description = "The time between passes while a Cluster comes up.")
    int pollSeconds() default 2;

    @AttributeDefinition(min = "1", description = "How long a Cluster may take to come up before it is Unavailable.")
    int initSeconds() default 180;

    @AttributeDefinition(min = "0", description = "The time between passes over a settled Cluster. 0 means never.")
    int resyncSeconds() default 600;

    @AttributeDefinition(min = "0", description = "How long a surplus node is kept.")
    int holdSeconds() default 120;

    @AttributeDefinition(min = "1", description = "How long a deleted claim may stay before that is an error.")
    int releaseSeconds() default 120;

    @AttributeDefinition(
            min = "1",
            description = "The wait after a failed claim. It doubles with each failure in a row.")
    int backoffSeconds() default 15;

    @AttributeDefinition(min = "1", description = "The longest wait after failed claims.")
    int backoffMaxSeconds() default 300;

    @AttributeDefinition(min = "0", description = "How long the bidder of a failed claim is denied.")
    int denySeconds() default 120;

    @AttributeDefinition(min = "1", description = "The wait after an error in adding or releasing a node.")
    int scalingRetrySeconds() default 10;

    @AttributeDefinition(
            min = "0",
            description = "How long a stopped or deleted Cluster is left whole after it has stopped being Ready.")
    int graceSeconds() default 10;

    @AttributeDefinition(
            min = "1",
            description = "The wait between the first seven attempts at a teardown. After those it doubles.")
    int teardownRetrySeconds() default 4;

    @AttributeDefinition(min = "1", description = "The longest wait between attempts at a teardown.")
    int teardownRetryMaxSeconds() default 300;

    @AttributeDefinition(min = "0", description = "How long a teardown may take before it is reported as blocked.")
    int blockedSeconds() default 180;

    @AttributeDefinition(min = "1", description = "How many attempts a teardown gets before it is reported as blocked.")
    int blockedAttempts() default 6;
}
