package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.framework.Home;
import dev.hotloop.framework.logs.Logs;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        header = "Run the host.",
        description = {
            "With no --feature it runs the feature ${bundle:defaultFeature}. '--feature base' gives a host with no controllers, for"
                    + " your own. It waits for a server or export that is not there yet, prints 'hotloop ready' when it"
                    + " serves, and stops on SIGINT or SIGTERM once running reconciles have ended.",
            "%nIn the home, the settings in etc/PID.cfg and the jars in deploy/ take effect while it runs."
        },
        footer = {
            "  hotloop run --kubeconfig host.kubeconfig",
            "  hotloop run --kubeconfig host.kubeconfig --feature base --no-shell --log-format json"
        })
final class RunCommand implements Runnable {
    @Mixin
    ServerOptions server = new ServerOptions();

    @Mixin
    HomeOption homeOption = new HomeOption();

    @Mixin
    HostOptions options = new HostOptions();

    @Override
    public void run() {
        Catalog catalog = Catalog.find();
        try (Home home = Home.lock(homeOption.path())) {
            Logs.configure(home.log(), options.logFormat, options.shell());
            FelixHost.Builder builder = FelixHost.in(home)
                    .catalog(catalog)
                    .features(options.featuresAfter(
                            options.features.isEmpty() ? List.of(catalog.defaultFeature()) : List.of()))
                    .property("hotloop.provider", server.provider);
            if (server.kubeconfig != null) {
                builder.property("hotloop.kubeconfig", server.kubeconfig.toString());
            }
            if (server.context != null) {
                builder.property("hotloop.context", server.context);
            }
            try (FelixHost host = builder.start()) {
                new ForegroundHost(host, home.path(), new Foreground()).serve(options.shell(), "");
            }
        }
    }
}
