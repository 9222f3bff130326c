package dev.hotloop.sandbox.internal.kube;

import dev.hotloop.connection.Detached;
import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.SandboxDirectory;
import dev.hotloop.sandbox.internal.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * kube-controller-manager, for garbage collection, deleting namespaces and filling in token Secrets. Thread-safe.
 *
 * <p>Its collector looks for new kinds only every 30 seconds, so it is restarted when there are some. It holds no
 * state, and catches up on whatever it missed.
 */
final class ControllerManager implements AutoCloseable {
    /** Kinds arrive in bursts; one restart serves a whole burst. */
    private static final Duration QUIET = Duration.ofMillis(1500);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> Detached.thread("sandbox-controller-manager", task));
    private final List<String> command;
    private final SandboxDirectory directory;
    private final Lifetime lifetime;
    private @Nullable ServerProcess child;
    private @Nullable Future<?> pending;

    ControllerManager(Path program, Path signingKey, Path certificate, SandboxDirectory directory, Lifetime lifetime) {
        this.directory = directory;
        this.lifetime = lifetime;
        this.command = List.of(
                program.toString(),
                "--kubeconfig=" + directory.plainKubeconfig(),
                "--controllers=garbage-collector-controller,namespace-controller,serviceaccount-token-controller",
                "--service-account-private-key-file=" + signingKey,
                "--root-ca-file=" + certificate,
                "--kube-api-qps=200",
                "--kube-api-burst=400",
                "--leader-elect=false",
                "--secure-port=0");
    }

    /** Starts it, or starts it again, once these calls have stopped coming. */
    synchronized void restartSoon() {
        if (pending != null) {
            pending.cancel(false);
        }
        if (!timer.isShutdown()) {
            pending = timer.schedule(this::restart, QUIET.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void restart() {
        try {
            stop();
            if (!timer.isShutdown()) {
                child = ServerProcess.start("kube-controller-manager", command, Duration.ZERO, directory, lifetime);
            }
        } catch (IOException e) {
            lifetime.fail("kube-controller-manager could not be started: " + e.getMessage());
        }
    }

    private void stop() {
        if (child != null) {
            child.close();
            child = null;
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        stop();
    }
}
