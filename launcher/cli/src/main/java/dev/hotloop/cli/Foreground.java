package dev.hotloop.cli;

import dev.hotloop.framework.HostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Keeps a command running until one of its tasks ends it, or a signal does. Thread-safe. Only the first outcome counts. */
final class Foreground {
    private final CompletableFuture<@Nullable Void> outcome = new CompletableFuture<>();

    interface Task {
        void run() throws InterruptedException;
    }

    /** Whether the shutdown hooks are running, as after SIGINT or SIGTERM. Failures are then not reported. */
    static boolean processIsEnding() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Runs a task on a thread of its own. If it throws, the command fails. */
    void spawn(String name, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (InterruptedException | RuntimeException | Error e) {
                        outcome.completeExceptionally(e);
                    }
                },
                "hotloop-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    void end() {
        outcome.complete(null);
    }

    /** Ends the command with one line for the user. */
    void fail(String line) {
        outcome.completeExceptionally(new HostException(line));
    }

    /** Returns after {@link #end}, and throws what made the command fail. */
    void await() {
        join(outcome);
    }

    /** Waits for a future, and throws its failure without a wrapper. */
    static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
