package dev.hotloop.cli;

import dev.hotloop.install.ControlPlane;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bind",
        header = "Bind a tenant's workspace to the exports.",
        description =
                "Accepts the exports' permission claims, and waits until the workspace serves their kinds. A running"
                        + " host takes the workspace on by itself. Run 'hotloop install' first. It can be repeated.",
        footer = {
            "  hotloop bind --kubeconfig admin.kubeconfig root:shop",
            "  hotloop bind --kubeconfig admin.kubeconfig --create --export widgets root:acme:lab"
        })
final class BindCommand implements Runnable {
    @Parameters(paramLabel = "WORKSPACE", arity = "1", description = "Its full path, such as root:shop.")
    String workspace = "";

    @Mixin
    ServerOptions server = new ServerOptions();

    @Option(
            names = "--export",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Bind only these exports. Default: all in the provider workspace, except those marked as its own.")
    List<String> exports = new ArrayList<>();

    @Option(names = "--create", description = "Make the workspace and its parents where they are absent.")
    boolean create;

    @Override
    public void run() {
        try (ControlPlane plane = server.connect()) {
            if (create) {
                plane.createWorkspace(workspace);
            }
            server.installer(plane).bind(workspace, exports);
            System.out.println(workspace + " is bound");
        }
    }
}
