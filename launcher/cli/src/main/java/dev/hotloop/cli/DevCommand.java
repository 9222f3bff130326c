package dev.hotloop.cli;

import dev.hotloop.authoring.AuthoringException;
import dev.hotloop.authoring.DevLoop;
import dev.hotloop.framework.Catalog;
import dev.hotloop.host.Escapes;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.InstallException;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Manifests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dev",
        header = "Rebuild a project on every save, and swap it into a running host.",
        description = {
            "Needs a JDK, Maven, and a host such as that of 'hotloop demo'. It installs the project's kinds whenever they"
                    + " change, and shows compile errors and failing objects. After a mistake the last good version"
                    + " keeps running.",
            "%nCtrl-C stops it. The last version stays deployed until 'hotloop ctl undeploy NAME'."
        },
        footer = {"  hotloop dev greeting", "  hotloop dev greeting --kubeconfig admin.kubeconfig --bind root:scratch"})
final class DevCommand implements Runnable {

    @Parameters(paramLabel = "DIR", description = "A project that 'hotloop new' made.")
    Path folder = Path.of("");

    @Mixin
    HomeOption home = new HomeOption();

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "An administrator of the host's server. Default: that of the sandbox in the home.")
    @Nullable
    Path kubeconfig;

    @Option(
            names = "--workspace",
            paramLabel = "PATH",
            defaultValue = "${bundle:defaultProvider}",
            description = "The provider workspace, which holds the exports.%nDefault: ${DEFAULT-VALUE}.")
    String provider = "";

    @Option(
            names = "--bind",
            paramLabel = "WORKSPACE",
            split = ",",
            description = "Bind these workspaces to the project's exports, and make them if absent. Default:"
                    + " ${bundle:firstSample}, but none with --kubeconfig.")
    List<String> tenants = new ArrayList<>();

    private @Nullable Manifests installed;
    private boolean registered;

    @Override
    public void run() {
        DevHost host = new DevHost(home.path(), DevCommand::print);
        DevLoop loop = new DevLoop(folder, jar -> installAndDeploy(jar, host), DevCommand::print);
        host.requireRunning();
        if (!Files.exists(admin())) {
            throw new AuthoringException(admin() + " does not exist; give an administrator's file with --kubeconfig");
        }
        Foreground foreground = new Foreground();
        foreground.spawn("dev", loop::run);
        foreground.spawn("failures", host::reportFailures);
        foreground.await();
    }

    /** Never the user's default kubeconfig: a save must not change a server that nobody named. */
    private Path admin() {
        return kubeconfig == null ? home.path().resolve("kubeconfig") : kubeconfig;
    }

    private boolean isOnSandbox() {
        Path sandbox = home.path().resolve("kubeconfig");
        return admin().toAbsolutePath()
                .normalize()
                .equals(sandbox.toAbsolutePath().normalize());
    }

    private void installAndDeploy(Path jar, DevHost host) {
        try {
            Manifests manifests = Manifests.in(List.of(jar));
            if ((!manifests.isEmpty() || manifests.hasWebhooks())
                    && (installed == null || !manifests.equals(installed))) {
                install(manifests);
                installed = manifests;
                registered = false;
            }
            host.deploy(jar);
            registered = registered || !manifests.hasWebhooks() || registerWebhooks(manifests);
        } catch (InstallException | ManifestException e) {
            throw new AuthoringException(String.valueOf(e.getMessage()), e);
        }
    }

    private void install(Manifests manifests) {
        try (ControlPlane plane = ControlPlane.connect(admin(), null)) {
            Installer installer = new Installer(plane, provider, DevCommand::print)
                    .allowingBreaking(isOnSandbox())
                    .withWebhooks(WebhookOptions.BEFORE_DEPLOY);
            installer.install(manifests);
            installer.allow(manifests);
            boolean bySample = tenants.isEmpty() && kubeconfig == null && plane.isKcp();
            for (String tenant :
                    bySample ? Samples.first(Catalog.find()).stream().toList() : tenants) {
                plane.createWorkspace(tenant);
                installer.bind(tenant, manifests.exports());
                print(tenant + " serves " + String.join(", ", manifests.exports()));
            }
        }
    }

    private boolean registerWebhooks(Manifests manifests) {
        try (ControlPlane plane = ControlPlane.connect(admin(), null)) {
            return new Installer(plane, provider, DevCommand::print).registerWebhooks(manifests);
        }
    }

    private static void print(String text) {
        text.lines().map(line -> Escapes.line(line.replace('\t', ' '))).forEach(System.out::println);
    }
}
