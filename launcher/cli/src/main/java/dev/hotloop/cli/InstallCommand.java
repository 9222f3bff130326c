package dev.hotloop.cli;

import dev.hotloop.framework.Catalog;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.Removal;
import dev.hotloop.manifests.Manifests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
                        + " It can be repeated, and never changes a schema or export that it did not make.",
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
                    "Print the objects as YAML, and what would be removed. Write nothing. Without --kubeconfig or --context it asks no server.")
    boolean dryRun;

    @Mixin
    HomeOption home = new HomeOption();

    @Override
    public void run() {
        Catalog catalog = Catalog.find();
        Manifests manifests = Manifests.in(jars.isEmpty() ? catalog.jars(List.of(catalog.defaultFeature())) : jars);
        if (dryRun && server.kubeconfig == null && server.context == null) {
            System.out.print(Installer.preview(manifests, identityOnly));
            return;
        }
        try (ControlPlane plane = server.connect()) {
            Installer installer = server.installer(plane).removing(prune ? Removal.UNDECLARED : Removal.DROPPED);
            if (dryRun) {
                System.out.print(installer.dryRun(manifests, identityOnly));
                return;
            }
            if (identityOnly) {
                installer.installReleases();
            } else {
                installer.install(manifests);
            }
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
}
