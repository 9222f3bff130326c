package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.framework.Home;
import dev.hotloop.framework.logs.Logs;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        header = "Start a local control plane, sample workspaces and a host, all in one.",
        description = {
            "The host runs the four socialweb.computer controllers, and a simulator that stands in for the controllers that"
                    + " would start processes and VMs. Everything listens on free loopback ports. The file 'kubeconfig' in"
                    + " the home has a context for each sample workspace:",
            "",
            "  root:shop           the MarketBidder corner-shop",
            "  root:buyer          the MarketRequester night-owl",
            "  root:gfv9o2oz:lab   the Cluster lab",
            "  root:hosts          the processes of that cluster",
            "%nIt prints 'hotloop ready' when it serves. Leaving the shell, SIGINT or SIGTERM stops everything. The next demo"
                    + " in the same home finds its objects again; remove the home to start afresh."
        },
        footer = {"  hotloop demo", "  hotloop demo --home /tmp/try --backend kube --no-shell"})
final class DemoCommand implements Runnable {
    @Mixin
    HomeOption homeOption = new HomeOption();

    @Mixin
    SandboxOptions sandboxOptions = new SandboxOptions();

    @Mixin
    HostOptions options = new HostOptions();

    @Override
    public void run() {
        Catalog catalog = Catalog.find();
        List<String> features = options.featuresAfter(List.of("demo"));
        Manifests manifests = Manifests.in(catalog.jars(features));
        Foreground foreground = new Foreground();
        try (Home home = Home.lock(homeOption.path())) {
            Logs.configure(home.log(), options.logFormat, true);
            try (Sandbox sandbox = sandboxOptions.start(home.path(), foreground)) {
                Path kubeconfig = UserKubeconfig.write(home.path(), sandbox, Samples.workspaces());
                Path identity = home.path().resolve("host.kubeconfig");
                prepare(sandbox, manifests, identity, samples(catalog));
                System.out.println("starting the host; its log is " + home.log().resolve("hotloop.log"));
                FelixHost host = FelixHost.in(home)
                        .catalog(catalog)
                        .features(features)
                        .property("hotloop.kubeconfig", identity.toString())
                        .start();
                sandbox.closeFirst(host);
                new Serving(host, home.path(), foreground)
                        .serve(options.shell(), advice(catalog, home.path(), kubeconfig));
            }
        }
    }

    private static void prepare(Sandbox sandbox, Manifests manifests, Path identity, Path samples) {
        try (ControlPlane plane = ControlPlane.connect(sandbox.kubeconfig(), null)) {
            var installer =
                    new Installer(plane, Installer.DEFAULT_PROVIDER, LoggerFactory.getLogger(Installer.class)::info);
            System.out.println("installing the exports in " + Installer.DEFAULT_PROVIDER);
            installer.install(manifests);
            installer.identity(manifests, identity);
            System.out.println("binding " + String.join(", ", Samples.workspaces()));
            new Samples(plane, installer, samples).make();
        }
    }

    private String advice(Catalog catalog, Path home, Path kubeconfig) {
        return """

                Processes, VMs and identities are simulated. In another terminal, try:

                  export KUBECONFIG=%s
                  # what compose made of one MarketBidder
                  kubectl --context root:shop get marketbidders,bidders,exposures
                  # rent a VM from that shop, and watch the contract until it is Held
                  kubectl --context root:buyer apply -f %s
                  kubectl --context root:buyer get computecontracts --watch
                  # replace compose while the other controllers keep running
                  %s deploy %s

                %s
                """.formatted(
                        Typed.word(kubeconfig.toString()),
                        Typed.path(samples(catalog).resolve("computecontract.yaml")),
                        Typed.ctl(home),
                        Typed.path(catalog.jar("compose")),
                        options.shell()
                                ? "This is the host's shell: try 'controllers' or 'help'. 'exit' stops the demo."
                                : "Ctrl-C stops the demo.");
    }

    private static Path samples(Catalog catalog) {
        return catalog.root().resolve("features/samples");
    }
}
