package dev.hotloop.testkit;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A real Kubernetes API server beside the control plane, for {@link Hotloop#cluster}. It has no nodes. */
record OtherCluster(String name, Sandbox sandbox, ControlPlane plane) implements AutoCloseable {

    static OtherCluster start(String name, Path folder) {
        Sandbox sandbox = Sandbox.in(folder)
                .backend(dev.hotloop.sandbox.Backend.KUBE)
                .progress(System.err::println)
                .start();
        return new OtherCluster(
                name, sandbox, ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null));
    }

    Path kubeconfig() {
        return sandbox.plainKubeconfig().orElseThrow();
    }

    void addTo(Path home) {
        try {
            Path folder = Files.createDirectories(home.resolve("etc/clusters"));
            Files.copy(kubeconfig(), folder.resolve(name + ".kubeconfig"), StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        plane.close();
        sandbox.close();
    }
}
