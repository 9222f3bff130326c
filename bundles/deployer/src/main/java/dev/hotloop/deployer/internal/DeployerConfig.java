package dev.hotloop.deployer.internal;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "Deployer", description = "How jars are checked, and when a new version is rolled back")
@interface DeployerConfig {
    String PID = "hotloop.deployer";

    @AttributeDefinition(description = "The largest jar that is accepted, in MiB", min = "1")
    int jarMegabytes() default 128;

    @AttributeDefinition(description = "How long the download of a jar may take", min = "1")
    int fetchSeconds() default 120;

    @AttributeDefinition(
            description = "The prefixes of the addresses from which a Release may take a jar, separated by commas",
            required = false)
    String[] sources() default {};

    @AttributeDefinition(
            description =
                    "How long a new version has to start and have its kinds served. It is given longer while a list is still arriving",
            min = "1")
    int startSeconds() default 30;

    @AttributeDefinition(
            description =
                    "How long controllers have to come back after a deploy that restarts them, such as of runtime",
            min = "1")
    int restartSeconds() default 120;

    @AttributeDefinition(
            description = "How long a new version can be rolled back by itself; 0 turns probation off",
            min = "0")
    int probationSeconds() default 120;

    @AttributeDefinition(
            description = "After how many errors in a row an object is given to the old version",
            min = "1")
    int probationFailures() default 3;

    @AttributeDefinition(
            description =
                    "The share of objects that must fail for a rollback, if one run of the old version cures each",
            min = "0",
            max = "100")
    int probationPercent() default 10;

    @AttributeDefinition(
            description = "The least time after which a reconcile of a new version counts as hung",
            min = "1")
    int hangSeconds() default 10;
}
