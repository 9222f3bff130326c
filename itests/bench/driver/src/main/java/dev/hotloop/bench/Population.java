package dev.hotloop.bench;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The settled objects of the four controllers, at one size, on a server of their own. */
final class Population {
    final Tenants tenants;
    private final Built built;
    private final Path folder;
    private final Path kubeconfig;

    /** Returns when a host with the simulator has settled the objects and has stopped. */
    Population(Built built, Path folder, Sandbox sandbox, int objects) throws IOException, GeneralSecurityException {
        this.built = built;
        this.folder = folder;
        Api api = Api.of(sandbox.kubeconfig());
        kubeconfig = api.writeKubeconfig(Files.createTempFile(folder, "kubeconfig", ""), Tenants.PROVIDER);
        tenants = new Tenants(api, built, objects);
        try (ControlPlane plane = ControlPlane.connect(sandbox.kubeconfig(), null)) {
            tenants.createAll(plane);
        }
        settle();
    }

    ProbedHost host(String bundle) throws IOException {
        List<String> workspaces =
                Stream.concat(Stream.of(Tenants.SHOP), tenants.homes().stream()).toList();
        return new ProbedHost(built, Files.createTempDirectory(folder, bundle), kubeconfig, bundle, workspaces);
    }

    /** The probe's commands that each run one pass of this bundle. */
    List<String> commands(String bundle) {
        Stream<String> targets = switch (bundle) {
            case "compose" -> tenants.homes().stream().map(home -> home + " " + Tenants.ROOT);
            case "cluster" -> tenants.homes().stream().map(home -> home + " " + Tenants.CLUSTER);
            case "marketintents" -> IntStream.range(0, tenants.objects).mapToObj(i -> Tenants.SHOP + " bid-" + i);
            default -> Stream.of(Tenants.SHOP + " " + Tenants.PLANE);
        };
        return targets.map(target -> "reconcile " + bundle + " " + target).toList();
    }

    /** The simulator is kept out of the shop, where it would play a guest for every VM. */
    private void settle() throws IOException {
        Path home = Files.createTempDirectory(folder, "demo");
        Files.writeString(
                Files.createDirectories(home.resolve("etc")).resolve("hotloop.runtime.cfg"),
                "workspaces = " + Tenants.HOSTS + ", " + Tenants.ACCOUNT + "*");
        try (Running demo = ProbedHost.start(built, home, kubeconfig, "demo", Map.of())) {
            tenants.awaitSettled();
            demo.awaitQuiet();
        }
    }
}
