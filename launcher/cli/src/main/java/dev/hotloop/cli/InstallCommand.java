package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Removal;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "install",
        header = "Put schemas, exports and an identity for the host into a control plane.",
        description =
                "Needs an administrator's kubeconfig. It makes the provider workspace if that is absent, and writes a"
                        + " kubeconfig for 'hotloop run' that may do only what the host must. On plain Kubernetes it installs CRDs."
                        + " It can be repeated, and never changes a schema or export that it did not make."
                        + " It refuses a change of schema that could harm what tenants have stored.",
        footer = {
            "  hotloop install --kubeconfig admin.kubeconfig --output host.kubeconfig",
            "  hotloop install --kubeconfig admin.kubeconfig target/widget.jar",
            "  hotloop install --dry-run"
        })
final class InstallCommand implements Runnable {
    @Parameters(
            paramLabel = "JAR",
            description = "Bundles whose kinds to install. Default: those of the feature ${bundle:defaultFeature}.")
    List<Path> jars = new ArrayList<>();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Where to write the host's kubeconfig. Default: host.kubeconfig in the home.")
    @Nullable
    Path output;

    @Option(
            names = "--identity-only",
            description = "Leave the jars' schemas and exports alone, because they exist already.")
    boolean identityOnly;

    @Option(
            names = "--prune",
            description =
                    "Take away every claim and role rule that these jars do not declare. Give all that the host runs.")
    boolean prune;

    @Option(
            names = "--dry-run",
            description =
                    "Print the objects as YAML and what would be removed, or refuse as the real run would. Write nothing.")
    boolean dryRun;

    @Option(
            names = "--diff",
            description = "Print how the jars' schemas differ from those that are served. Write nothing.")
    boolean diff;

    @Option(
            names = "--allow-breaking",
            description = "Go on although a change of schema could lose or block what tenants have stored.")
    boolean allowBreaking;

    @Option(
            names = "--webhook-url",
            paramLabel = "URL",
            description = "Where the API server reaches the hosts' webhooks, such as https://hooks.example.com:9443."
                    + " It is remembered.")
    @Nullable
    String webhookUrl;

    @Option(
            names = "--webhook-ca",
            paramLabel = "FILE|system|own",
            description = "Whom the API server trusts there: the certificates in a PEM file, its system's, or the"
                    + " authority that install makes. It is remembered. At first: own.")
    @Nullable
    String webhookCa;

    @Mixin
    HomeOption home = new HomeOption();

    @Override
    public void run() {
        Catalog catalog = Catalog.find();
        Manifests manifests = Manifests.in(jars.isEmpty() ? catalog.jars(List.of(catalog.defaultFeature())) : jars);
        if (dryRun && !diff && server.kubeconfig == null && server.context == null) {
            String verdict = verdictOfDefaultServer(manifests);
            System.out.print(Installer.preview(manifests, identityOnly) + verdict);
            return;
        }
        try (ControlPlane plane = server.connect()) {
            Installer installer = installer(plane);
            if (diff) {
                List<String> lines = installer.diff(manifests);
                System.out.println(lines.isEmpty() ? "no schema would change" : String.join("\n", lines));
                if (dryRun) {
                    installer.dryRun(manifests, identityOnly);
                }
                return;
            }
            if (dryRun) {
                System.out.print(installer.dryRun(manifests, identityOnly));
                return;
            }
            installer.install(manifests, identityOnly);
            if (output == null && !plane.verifiesTls()) {
                installer.allow(manifests);
                System.out.println(
                        "installed; no kubeconfig was written for the host, which always verifies TLS; to get"
                                + " one, give yours a certificate-authority in place of insecure-skip-tls-verify");
                return;
            }
            Path kubeconfig = output == null ? home.path().resolve("host.kubeconfig") : output;
            installer.identity(manifests, kubeconfig);
            String provider =
                    server.provider.equals(catalog.defaultProvider()) ? "" : " --workspace " + server.provider;
            System.out.println("installed; start the host with: " + ShellWords.hotloop() + " run --kubeconfig "
                    + ShellWords.path(kubeconfig) + provider);
        }
    }

    private Installer installer(ControlPlane plane) {
        return server.installer(plane)
                .removing(prune ? Removal.UNDECLARED : Removal.DROPPED)
                .allowingBreaking(allowBreaking)
                .withWebhooks(new WebhookOptions(webhookUrl, webhookCa, WebhookOptions.PATIENCE));
    }

    /** Throws its refusal, or returns YAML comments. A preview needs no server, so there may be none. */
    private String verdictOfDefaultServer(Manifests manifests) {
        ControlPlane plane;
        try {
            plane = server.connect();
        } catch (InstallException e) {
            return "# not compared with a server: " + e.getMessage() + "\n";
        }
        try (plane) {
            return installer(plane)
                    .dryRun(manifests, identityOnly)
                    .lines()
                    .filter(line -> line.startsWith("#"))
                    .map(line -> line + "\n")
                    .collect(Collectors.joining());
        }
    }
}
