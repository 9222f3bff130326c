package dev.hotloop.cli;

import dev.hotloop.framework.Home;
import dev.hotloop.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "sandbox",
        header = "Start an empty local control plane, and nothing else.",
        description =
                "It listens on a free loopback port and writes the file 'kubeconfig' in the home, for an administrator"
                        + " in the workspace root. It prints 'hotloop ready' when it serves, and stops on Ctrl-C or SIGTERM. The"
                        + " next start in the same home finds its objects again.",
        footer = {"  hotloop sandbox", "  hotloop install --kubeconfig ~/.hotloop/kubeconfig    # in another terminal"})
final class SandboxCommand implements Runnable {
    @Mixin
    HomeOption home = new HomeOption();

    @Mixin
    SandboxOptions options = new SandboxOptions();

    @Override
    public void run() {
        Foreground foreground = new Foreground();
        try (Sandbox sandbox = options.start(Home.create(home.path()), foreground)) {
            Path kubeconfig = UserKubeconfig.write(home.path(), sandbox, List.of());
            System.out.println("hotloop ready: sandbox on " + sandbox.backend() + "; export KUBECONFIG="
                    + ShellWords.word(kubeconfig.toString()));
            foreground.await();
        }
    }
}
