package dev.hotloop.bench;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** A real server, with the driver's two clients for it. */
record Server(Sandbox sandbox, ControlPlane plane, Api api) implements AutoCloseable {
    static Server start(Path folder, Backend backend) throws IOException, GeneralSecurityException {
        Sandbox sandbox = Sandbox.in(Files.createTempDirectory(folder, "sandbox"))
                .backend(backend)
                .start();
        return new Server(sandbox, ControlPlane.connect(sandbox.kubeconfig(), null), Api.of(sandbox.kubeconfig()));
    }

    @Override
    public void close() {
        plane.close();
        sandbox.close();
    }
}
