package dev.hotloop.sandbox;

import dev.hotloop.sandbox.internal.Lifetime;
import dev.hotloop.sandbox.internal.SandboxDirectory;
import dev.hotloop.sandbox.internal.UserEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running control plane on loopback, with all its state in one directory. Thread-safe.
 *
 * <pre>{@code
 * try (Sandbox sandbox = Sandbox.in(directory).progress(System.err::println).start()) {
 *     Path kubeconfig = sandbox.kubeconfig();
 * }
 * }</pre>
 *
 * <p>A later start in the same directory finds its objects again. It keeps the credentials, and the port if that is
 * free, so copies of the kubeconfig stay valid. The servers stop on {@link #close} or when the JVM ends.
 */
public final class Sandbox implements AutoCloseable {
    private final Backend backend;
    private final SandboxDirectory directory;
    private final Lifetime lifetime;

    private Sandbox(Backend backend, SandboxDirectory directory, Lifetime lifetime) {
        this.backend = backend;
        this.directory = directory;
        this.lifetime = lifetime;
    }

    /** Describes a sandbox in a directory, which is made if absent. */
    public static Builder in(Path directory) {
        return new Builder(directory.toAbsolutePath().normalize());
    }

    public Backend backend() {
        return backend;
    }

    /** Points at the workspace {@code root}, as an administrator who is subject to authorization. */
    public Path kubeconfig() {
        return directory.kubeconfig();
    }

    /** Points at the bare Kubernetes API server, which only the {@code kube} backend has. */
    public Optional<Path> plainKubeconfig() {
        return backend == Backend.KUBE ? Optional.of(directory.plainKubeconfig()) : Optional.empty();
    }

    /** A loopback port that is free now for a server of the caller's, and the same at each start if possible. */
    public int lastingPort(String name) {
        try {
            return directory.lastingPort(name);
        } catch (IOException e) {
            throw new SandboxException(
                    "the sandbox cannot write to its directory (" + e + "); check its permissions", e);
        }
    }

    /** Completes with one line for the user if a server ends without having been asked to. */
    public CompletionStage<String> failure() {
        return lifetime.failure();
    }

    /** Registers a client to be closed before the servers stop, both on {@link #close} and when the JVM ends. */
    public void closeFirst(AutoCloseable client) {
        lifetime.own(client);
    }

    /** Stops the servers and returns when they are gone. May be called again. */
    @Override
    public void close() {
        lifetime.close();
    }

    /** The choices for a sandbox that has not started yet. */
    public static final class Builder {
        private final Path path;
        private @Nullable Backend backend;
        private Consumer<String> progress = line -> {};
        private Map<String, String> environment = System.getenv();

        private Builder(Path path) {
            this.path = path;
        }

        /**
         * Chooses the backend. With null, the default, {@code HOTLOOP_BACKEND} decides, then the backend that last ran
         * in the directory, then the first that is available.
         */
        public Builder backend(@Nullable Backend backend) {
            this.backend = backend;
            return this;
        }

        /** Gets lines for the user, such as which backend runs and why, on the thread that starts the sandbox. */
        public Builder progress(Consumer<String> progress) {
            this.progress = progress;
            return this;
        }

        /** Replaces the variables in which {@code PATH}, the user's cache and {@code HOTLOOP_*} are looked up. */
        public Builder environment(Map<String, String> environment) {
            this.environment = Map.copyOf(environment);
            return this;
        }

        /**
         * Starts the servers and returns when workspaces can be made.
         *
         * @throws SandboxException if that fails or the thread is interrupted; nothing is then left running
         */
        public Sandbox start() {
            Lifetime lifetime = Lifetime.endingWithTheJvm();
            boolean started = false;
            try {
                SandboxDirectory directory = lifetime.own(SandboxDirectory.lock(path));
                BackendChoice choice =
                        BackendChoice.make(backend, directory, new UserEnvironment(environment), progress, lifetime);
                progress.accept("sandbox backend: " + choice.backend() + " (" + choice.reason() + ")");
                choice.servers().start(directory, lifetime);
                directory.remember(choice.backend());
                started = true;
                return new Sandbox(choice.backend(), directory, lifetime);
            } catch (IOException | UncheckedIOException e) {
                throw new SandboxException(
                        "the sandbox cannot use " + path + " (" + e + "); choose a directory that you can write to", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SandboxException("the start of the sandbox was interrupted", e);
            } finally {
                if (!started) {
                    lifetime.close();
                }
            }
        }
    }
}
