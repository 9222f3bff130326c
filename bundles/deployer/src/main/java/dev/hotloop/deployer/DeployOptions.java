package dev.hotloop.deployer;

/**
 * How a new version gets its workspaces.
 *
 * @param atOnce whether it gets them in one wave
 * @param allowDeletes whether its replay may delete what the version before it keeps
 */
public record DeployOptions(boolean atOnce, boolean allowDeletes) {
    public static final DeployOptions DEFAULT = new DeployOptions(false, false);
}
