package dev.hotloop.cli;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which control plane a command works on, and where its exports are. */
final class ServerOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Default: KUBECONFIG, else ~/.kube/config, else the credentials of the pod.")
    @Nullable
    Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Default: its current one.")
    @Nullable
    String context;

    @Option(
            names = "--workspace",
            paramLabel = "PATH",
            defaultValue = "${bundle:defaultProvider}",
            description = "The provider workspace, which holds the exports.%nDefault: ${DEFAULT-VALUE}.")
    String provider = "";

    ControlPlane connect() {
        return ControlPlane.connect(kubeconfig, context);
    }

    Installer installer(ControlPlane plane) {
        return new Installer(plane, provider, System.out::println);
    }
}
