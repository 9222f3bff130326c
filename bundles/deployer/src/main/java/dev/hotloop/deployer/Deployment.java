package dev.hotloop.deployer;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a bundle differs from the distribution.
 *
 * @param deployed whether the main version comes from a deployed jar
 * @param newerInDistribution the distribution's version if it is higher than the deployed one, else empty
 * @param probationEnds null unless the latest version can still be rolled back by itself
 */
public record Deployment(
        String bundle,
        boolean deployed,
        String newerInDistribution,
        @Nullable Instant probationEnds) {}
