package dev.hotloop.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The settled objects of the four controllers, at one size, on a server of their own. */
final class Population {
    final Tenants tenants;
    private final Built built;
    private final Path folder;
    private final Path kubeconfig;

    /** Returns when a host with the simulator has settled the objects and has stopped. */
    Population(Setup setup, Server server, int objects) throws IOException {
        built = setup.built();
        folder = setup.folder();
        kubeconfig = setup.kubeconfig(server.api(), Tenants.PROVIDER);
        tenants = new Tenants(server.api(), built, objects);
        tenants.createAll(server.plane());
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
        Host.configure(home, "runtime", "workspaces = " + Tenants.HOSTS + ", " + Tenants.ACCOUNT + "*");
        try (Running demo = Host.start(built, home, kubeconfig, "demo", Host.STEADY)) {
            tenants.awaitSettled();
            demo.awaitQuiet();
        }
    }
}
