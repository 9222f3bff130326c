package dev.hotloop.cli;

import dev.hotloop.framework.HostException;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * The demo's other cluster.
 *
 * @param link its kubeconfig in {@code etc/clusters}. It is a link, which tells it from a file of the user's.
 */
record DemoCluster(Sandbox sandbox, Path link) implements AutoCloseable {

    static DemoCluster start(Path home, String name, Foreground foreground) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]*")) {
            throw new HostException("'" + name + "' cannot name a cluster; use letters, digits, '.', '_' and '-'");
        }
        Path folder =
                home.resolve("data/clusters").resolve(name).toAbsolutePath().normalize();
        Path link = home.resolve("etc/clusters").resolve(name + ".kubeconfig");
        try {
            if (Files.isSymbolicLink(link) && Files.readSymbolicLink(link).startsWith(folder)) {
                Files.delete(link);
            } else if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                throw new HostException(link + " exists already; move it away, or leave out --cluster to use it");
            }
            Files.createDirectories(link.getParent());
            System.out.println("starting the cluster " + name + "; it has no nodes, so no pod runs");
            Sandbox sandbox = Sandbox.in(folder)
                    .backend(Backend.KUBE)
                    .progress(System.out::println)
                    .start();
            var unused = sandbox.failure().thenAccept(foreground::fail);
            return new DemoCluster(
                    sandbox,
                    Files.createSymbolicLink(link, sandbox.plainKubeconfig().orElseThrow()));
        } catch (IOException e) {
            throw new HostException("cannot write " + link + " (" + e + "); use a home that you can write to", e);
        }
    }

    @Override
    public void close() throws IOException {
        sandbox.close();
        Files.deleteIfExists(link);
    }
}
