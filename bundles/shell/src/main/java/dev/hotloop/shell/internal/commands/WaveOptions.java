package dev.hotloop.shell.internal.commands;

import dev.hotloop.deployer.DeployOptions;
import picocli.CommandLine.Option;

/** The options of the commands that hand workspaces to a new version. */
final class WaveOptions {
    @Option(names = "--at-once", description = "Hand over every workspace in one wave.")
    private boolean atOnce;

    @Option(names = "--allow-deletes", description = "Go on if the new version deletes what the old one keeps.")
    private boolean allowDeletes;

    DeployOptions options() {
        return new DeployOptions(atOnce, allowDeletes);
    }
}
