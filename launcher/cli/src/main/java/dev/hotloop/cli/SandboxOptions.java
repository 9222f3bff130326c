package dev.hotloop.cli;

import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The sandbox of a home. */
final class SandboxOptions {
    @Option(
            names = "--backend",
            paramLabel = "kcp|kube",
            description =
                    "kcp is the real server, downloaded if it is not on the PATH. kube is Kubernetes behind a front that"
                            + " gives it kcp's URLs. Default: HOTLOOP_BACKEND, else the one that last ran in this home, else the"
                            + " first that can be had.")
    @Nullable
    String backend;

    /** Starts it. If one of its servers dies, the command fails. */
    Sandbox start(Path home, Foreground foreground) {
        Sandbox sandbox = Sandbox.in(home.resolve("data/sandbox"))
                .backend(backend == null ? null : Backend.named(backend))
                .progress(System.out::println)
                .start();
        var unused = sandbox.failure().thenAccept(foreground::fail);
        return sandbox;
    }
}
