package dev.hotloop.sandbox.internal;

import dev.hotloop.sandbox.SandboxException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Everything that one sandbox holds, closed in reverse order. Thread-safe: the JVM may end in the middle of a start. */
public final class Lifetime implements AutoCloseable {
    private final Thread hook = new Thread(this::close, "sandbox-shutdown");
    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private volatile boolean closed;

    private Lifetime() {}

    public static Lifetime endingWithTheJvm() {
        Lifetime lifetime = new Lifetime();
        Runtime.getRuntime().addShutdownHook(lifetime.hook);
        return lifetime;
    }

    /** Takes over a resource. If this lifetime is over, closes it at once and throws. */
    public synchronized <T extends AutoCloseable> T own(T resource) {
        if (closed) {
            closeAndLog(resource);
            throw new SandboxException("the sandbox has been stopped");
        }
        owned.push(resource);
        return resource;
    }

    /** Reports that a server has ended by itself. */
    public void fail(String line) {
        if (!closed) {
            failure.complete(line);
        }
    }

    public CompletionStage<String> failure() {
        return failure.minimalCompletionStage();
    }

    /** Holds the lock throughout, so that a second caller also returns only when everything is gone. */
    @Override
    public synchronized void close() {
        closed = true;
        while (!owned.isEmpty()) {
            closeAndLog(owned.pop());
        }
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The JVM is ending already, and the hook has nothing left to do.
        }
    }

    private static void closeAndLog(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            System.getLogger(Lifetime.class.getName()).log(Level.WARNING, "could not close " + resource, e);
        }
    }
}
