package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.framework.FelixHost;
import dev.hotloop.framework.Home;
import dev.hotloop.framework.logs.Logs;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        header = "Start a local control plane, sample workspaces and a host, all in one.",
        description = {
            "${bundle:demoHelp}",
            "%nEverything listens on free loopback ports. The file 'kubeconfig' in the home has a context for each sample"
                    + " workspace.",
            "%nIt prints 'hotloop ready' when it serves. Leaving the shell, SIGINT or SIGTERM stops everything. The next demo"
                    + " in the same home finds its objects again; remove the home to start afresh."
        },
        footer = {"  hotloop demo", "  hotloop demo --home /tmp/try --backend kube --no-shell"})
final class DemoCommand implements Runnable {
    /** Its text extensions {@code samples}, {@code help} and {@code advice} say what the demo shows. */
    static final String FEATURE = "demo";

    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(kubeconfig|ctl|sample|jar) ?([^}]*)}");

    @Mixin
    HomeOption homeOption = new HomeOption();

    @Mixin
    SandboxOptions sandboxOptions = new SandboxOptions();

    @Mixin
    HostOptions options = new HostOptions();

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description =
                    "Also start a Kubernetes API server, as the other cluster of that name. It has no nodes, so no"
                            + " pod runs. Its kubeconfig is etc/clusters/NAME.kubeconfig in the home.")
    @Nullable
    String cluster;

    @Override
    public void run() {
        Catalog catalog = Catalog.find();
        List<String> features = options.featuresAfter(List.of(FEATURE));
        Manifests manifests = Manifests.in(catalog.jars(features));
        Foreground foreground = new Foreground();
        try (Home home = Home.lock(homeOption.path())) {
            Logs.configure(home.log(), options.logFormat, true);
            try (Sandbox sandbox = sandboxOptions.start(home.path(), foreground)) {
                Path kubeconfig = UserKubeconfig.write(home.path(), sandbox, Samples.workspaces(catalog));
                Path identity = home.path().resolve("host.kubeconfig");
                int webhookPort = sandbox.lastingPort("webhooks");
                prepare(sandbox, manifests, identity, catalog, webhookPort);
                if (cluster != null) {
                    sandbox.closeFirst(DemoCluster.start(home.path(), cluster, foreground));
                }
                System.out.println("starting the host; its log is " + home.log().resolve("hotloop.log"));
                FelixHost host = FelixHost.in(home)
                        .catalog(catalog)
                        .features(features)
                        .property("hotloop.kubeconfig", identity.toString())
                        .property("hotloop.provider", catalog.defaultProvider())
                        .configuration("hotloop.webhooks", Map.of("address", LOOPBACK, "port", webhookPort))
                        .start();
                sandbox.closeFirst(host);
                new ForegroundHost(host, home.path(), foreground)
                        .serve(options.shell(), advice(catalog, home.path(), kubeconfig));
            }
        }
    }

    private static void prepare(Sandbox sandbox, Manifests manifests, Path identity, Catalog catalog, int webhookPort) {
        try (ControlPlane plane = ControlPlane.connect(sandbox.kubeconfig(), null)) {
            var installer =
                    new Installer(plane, catalog.defaultProvider(), LoggerFactory.getLogger(Installer.class)::info);
            System.out.println("installing the exports in " + catalog.defaultProvider());
            installer
                    .withWebhooks(new WebhookOptions("https://" + LOOPBACK + ":" + webhookPort, null, Duration.ZERO))
                    .install(manifests);
            installer.identity(manifests, identity);
            System.out.println("binding " + String.join(", ", Samples.workspaces(catalog)));
            new Samples(plane, installer, catalog).make();
        }
    }

    /** The feature's text {@code advice}, with its placeholders filled in. */
    private String advice(Catalog catalog, Path home, Path kubeconfig) {
        String advice = PLACEHOLDER
                .matcher(String.join("\n", catalog.text(FEATURE, "advice")))
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group(1)) {
                            case "kubeconfig" -> ShellWords.word(kubeconfig.toString());
                            case "ctl" -> ShellWords.ctl(home);
                            case "sample" -> ShellWords.path(Samples.file(catalog, found.group(2)));
                            default -> ShellWords.path(catalog.jar(found.group(2)));
                        }));
        String leaving = options.shell()
                ? "This is the host's shell: try 'controllers' or 'help'. 'exit' stops the demo."
                : "Ctrl-C stops the demo.";
        return "\n" + advice + "\n\n" + leaving + "\n";
    }
}
